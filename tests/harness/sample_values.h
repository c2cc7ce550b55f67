#pragma once

// Builds test values by reflection, so that tests cover new fields automatically.

#include <chrono>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <variant>

#include "shared/core/binary_serializer.h"

namespace hearsay::test {

// Sets every field of a value, at any depth. Each number and string differs from the previous one.
// An optional is engaged, a container gets one element, and a variant keeps its alternative.
class SampleFiller {
 public:
  template <class T>
  void fill(T& value) {
    if constexpr (HasFields<T>) {
      std::apply([this](auto&... field) { (this->fill(field), ...); }, T::fields(value));
    } else if constexpr (binary::is_specialization_of<T, std::optional>) {
      fill(value.emplace());
    } else if constexpr (binary::is_specialization_of<T, std::variant>) {
      std::visit([this](auto& alternative) { this->fill(alternative); }, value);
    } else if constexpr (binary::is_specialization_of<T, std::pair>) {
      fill(value.first);
      fill(value.second);
    } else if constexpr (StringLike<T>) {
      value = T{"sample" + std::to_string(++counter_)};
    } else if constexpr (std::ranges::range<T>) {
      fill_range(value);
    } else if constexpr (std::is_enum_v<T> || std::same_as<T, bool>) {
      value = static_cast<T>(1);
    } else if constexpr (binary::is_specialization_of<T, std::chrono::duration>) {
      value = T{++counter_};
    } else {
      value = static_cast<T>(++counter_);
    }
  }

 private:
  template <class T>
  void fill_range(T& range) {
    if constexpr (binary::is_specialization_of<T, std::map>) {
      typename T::key_type key{};
      fill(key);
      fill(range[key]);
    } else if constexpr (binary::is_specialization_of<T, std::vector>) {
      fill(range.emplace_back());
    } else {
      for (auto& element : range) {
        fill(element);
      }
    }
  }

  int counter_ = 0;
};

// Returns a `T` in which every field is set.
template <class T>
T create_sample() {
  T value{};
  SampleFiller{}.fill(value);
  return value;
}

}  // namespace hearsay::test
