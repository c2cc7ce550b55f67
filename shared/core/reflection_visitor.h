#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <variant>

#include "shared/core/binary_serializer.h"

namespace hearsay {

// Calls `visit` with a pointer to `value` and to each nested member or element, skipping types that
// `visit` does not accept. Stops and returns false as soon as a call returns false.
template <class T, class Visitor>
bool visit_recursively(T& value, const Visitor& visit) {
  using Type = std::remove_const_t<T>;
  const auto visit_all = [&](auto&... member) { return (visit_recursively(member, visit) && ...); };
  if constexpr (std::invocable<Visitor, T*>) {
    if (!visit(&value)) {
      return false;
    }
  }

  if constexpr (HasFields<Type>) {
    return std::apply(visit_all, Type::fields(value));
  } else if constexpr (binary::is_specialization_of<Type, std::pair>) {
    return visit_all(value.first, value.second);
  } else if constexpr (binary::is_specialization_of<Type, std::optional>) {
    return !value || visit_all(*value);
  } else if constexpr (binary::is_specialization_of<Type, std::variant>) {
    return std::visit(visit_all, value);
  } else if constexpr (std::ranges::range<Type> && !std::same_as<Type, std::string>) {
    return std::ranges::all_of(value, visit_all);
  } else {
    return true;
  }
}

}  // namespace hearsay
