#pragma once

#include <compare>
#include <concepts>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace hearsay {

template <class T>
concept StringLike = std::convertible_to<const T&, std::string_view>;

// An interned string, for text that many records share, such as an item name. Each distinct string
// is stored once until the process exits, so a record holds only a pointer. Comparison and
// serialization use the text.
class InternedString {
 public:
  InternedString() = default;
  InternedString(const StringLike auto& text) : text_{&intern(text)} {}

  [[nodiscard]] const std::string& get_text() const { return *text_; }
  [[nodiscard]] bool empty() const { return text_->empty(); }

  operator const std::string&() const { return *text_; }
  operator std::string_view() const { return *text_; }

  friend bool operator==(InternedString a, InternedString b) { return a.text_ == b.text_; }
  friend std::strong_ordering operator<=>(InternedString a, InternedString b) {
    return a.get_text() <=> b.get_text();
  }

  // These overloads compare the text directly, so that a lookup does not intern its key.
  template <std::same_as<InternedString> Self>
  friend bool operator==(Self a, const StringLike auto& b) {
    return a.get_text() == b;
  }
  template <std::same_as<InternedString> Self>
  friend std::strong_ordering operator<=>(Self a, const StringLike auto& b) {
    return std::string_view{a} <=> std::string_view{b};
  }

 private:
  static const std::string& intern(std::string_view text);

  static inline const std::string empty_string;
  const std::string* text_ = &empty_string;
};

}  // namespace hearsay

// From version 10, fmt does not format a type through its conversion to std::string_view.
template <>
struct fmt::formatter<hearsay::InternedString> : fmt::formatter<fmt::string_view> {
  auto format(hearsay::InternedString value, format_context& context) const {
    return formatter<fmt::string_view>::format(value.get_text(), context);
  }
};
