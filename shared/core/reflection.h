#pragma once

#include <array>
#include <string_view>
#include <tuple>
#include <type_traits>

// Lists a struct's fields once, for digests, checkpoints and recordings. The structured binding
// does not compile if a field is left out. Stored values outlive a release, so add new fields last.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HEARSAY_FIELDS(...)                         \
  static constexpr std::string_view field_names() { \
    return #__VA_ARGS__;                            \
  }                                                 \
  static auto fields(auto& self) {                  \
    auto& [__VA_ARGS__] = self;                     \
    return std::tie(__VA_ARGS__);                   \
  }

// Like `HEARSAY_FIELDS`, for a struct whose field names are public, for example in a C API path or
// as a JSON key. Each argument is `(member, "external_name")`, so renaming a member does not change
// its external name.
#define HEARSAY_NAMED_FIELDS(...)                                                       \
  static constexpr auto get_external_names() {                                          \
    return std::to_array<std::string_view>({HEARSAY_MAP(HEARSAY_SECOND, __VA_ARGS__)}); \
  }                                                                                     \
  HEARSAY_APPLY(HEARSAY_FIELDS, HEARSAY_MAP(HEARSAY_FIRST, __VA_ARGS__))

// `HEARSAY_MAP(macro, (a, b), (c, d))` expands to `macro(a, b), macro(c, d)`. The preprocessor has
// no recursion, so each element needs a rescan. `HEARSAY_RESCAN_64` supports 64 elements.
#define HEARSAY_MAP(macro, ...) HEARSAY_RESCAN_64(HEARSAY_MAP_STEP(macro, __VA_ARGS__))
#define HEARSAY_MAP_STEP(macro, head, ...) \
  macro head __VA_OPT__(, HEARSAY_MAP_NEXT HEARSAY_PARENTHESES(macro, __VA_ARGS__))
#define HEARSAY_MAP_NEXT() HEARSAY_MAP_STEP
#define HEARSAY_PARENTHESES ()
#define HEARSAY_RESCAN_64(...) \
  HEARSAY_RESCAN_16(HEARSAY_RESCAN_16(HEARSAY_RESCAN_16(HEARSAY_RESCAN_16(__VA_ARGS__))))
#define HEARSAY_RESCAN_16(...) \
  HEARSAY_RESCAN_4(HEARSAY_RESCAN_4(HEARSAY_RESCAN_4(HEARSAY_RESCAN_4(__VA_ARGS__))))
#define HEARSAY_RESCAN_4(...) \
  HEARSAY_RESCAN(HEARSAY_RESCAN(HEARSAY_RESCAN(HEARSAY_RESCAN(__VA_ARGS__))))
#define HEARSAY_RESCAN(...) __VA_ARGS__
#define HEARSAY_APPLY(macro, ...) macro(__VA_ARGS__)
#define HEARSAY_FIRST(first, second) first
#define HEARSAY_SECOND(first, second) second
// NOLINTEND(bugprone-macro-parentheses)

namespace hearsay {

template <class T>
concept HasFields = requires(T& value) { T::fields(value); };

template <HasFields T>
bool operator==(const T& a, const T& b) {
  return T::fields(a) == T::fields(b);
}

// Combines several lambdas into one visitor for a variant.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};

}  // namespace hearsay
