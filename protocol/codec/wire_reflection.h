#pragma once

// Pairs the fields of a C++ struct with those of its table or struct in wire.fbs. The former come
// from HEARSAY_FIELDS, and the latter from the `Traits` that flatc generates.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "shared/core/binary_serializer.h"
#include "shared/core/reflection.h"

namespace hearsay::protocol {

// Returns whether `T` and `Wire` have fields with the same names in the same order.
template <class Wire, class T>
consteval bool have_same_fields() {
  if constexpr (binary::is_specialization_of<T, std::pair>) {
    return Wire::Traits::fields_number == 2;
  } else if constexpr (std::is_empty_v<T>) {
    return Wire::Traits::fields_number == 0;
  } else {
    std::string_view remaining = T::field_names();
    for (const std::string_view name : Wire::Traits::field_names) {
      if (remaining.substr(0, remaining.find_first_of(", ")) != name) {
        return false;
      }
      remaining.remove_prefix(
          std::min(remaining.find_first_not_of(", ", name.size()), remaining.size()));
    }
    return remaining.empty();
  }
}

// Returns a tuple of references to the fields of `value`, which is a reflected struct, an empty
// struct or a map entry. Compilation fails unless the fields match those of `Wire`.
template <class Wire, class T>
auto tie_fields(T& value) {
  using Type = std::remove_const_t<T>;
  static_assert(
      have_same_fields<Wire, Type>(),
      "a struct and its definition in wire.fbs must list the same fields in the same order");
  if constexpr (binary::is_specialization_of<Type, std::pair>) {
    return std::tie(value.first, value.second);
  } else if constexpr (std::is_empty_v<Type>) {
    return std::tuple{};
  } else {
    return Type::fields(value);
  }
}

// Calls `visit` with a std::integral_constant for each index from 0 to `Count` - 1, in order.
template <std::size_t Count>
void for_each_index([[maybe_unused]] const auto& visit) {
  [&]<std::size_t... Index>(std::index_sequence<Index...> /*indexes*/) {
    (visit(std::integral_constant<std::size_t, Index>{}), ...);
  }(std::make_index_sequence<Count>{});
}

}  // namespace hearsay::protocol
