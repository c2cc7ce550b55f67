#pragma once

// Exposes any plain value as a JSON-like tree that can be traversed at run time through its
// reflected fields. No data is copied, so reading from a map of a million tiles costs only the
// elements that are accessed.
//
// A `Policy` class supplies the conventions of one external format, as static functions:
// - `get_field_names<T>()` returns the key of each field of the struct `T`.
// - `convert_leaf(const T&)` returns one of the types of `Scalar`. A type is a leaf if this accepts
//   it.
// - `make_custom_node(const T*)`, which is optional, replaces the node of each type that it
// accepts.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "shared/core/binary_serializer.h"
#include "shared/core/strings.h"

namespace hearsay::reflection {

struct TypeDescriptor;

// A type-erased reference to one value in the tree.
struct Node {
  const void* value = nullptr;                 // Null if the value is currently absent.
  const TypeDescriptor* descriptor = nullptr;  // Null for a field that the tree omits.
};

using Scalar = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;
using ChildVisitor = std::function<void(std::string_view key, Node child)>;

// The kind of a reflected type, and the functions that read a value of that type.
struct TypeDescriptor {
  enum class Kind : std::uint8_t { boolean, number, string, list, table, record };

  Kind kind = Kind::number;
  Scalar (*get_scalar)(const void*) = nullptr;  // Set only for a boolean, a number or a string.

  // The following are set only for a list, a table or a record.
  std::size_t (*count_children)(const void*) = nullptr;
  // Calls the visitor for each child. For a record, the value pointer may be null.
  void (*for_each_child)(const void*, const ChildVisitor&) = nullptr;
  // Returns the child with the given key. If the value pointer is null, the result still has the
  // child's descriptor.
  Node (*find_child)(const void*, std::string_view) = nullptr;

  // Returns the boolean or number at `value`, as a double.
  [[nodiscard]] double get_number(const void* value) const {
    return std::visit(Overloaded{[](const std::string& /*text*/) { return 0.0; },
                                 [](const auto& number) { return static_cast<double>(number); }},
                      get_scalar(value));
  }

  // Returns the string at `value`.
  [[nodiscard]] std::string get_string(const void* value) const {
    return std::get<std::string>(get_scalar(value));
  }
};

// Returns a node that refers to `*value`, unwrapping optionals, pointers and variants. `value` may
// be null.
template <class Policy, class T>
Node make_node(const T* value);

template <class T>
const T* cast_to(const void* value) {
  return static_cast<const T*>(value);
}

// Returns whether the tree omits `field`, which is at `index` in a `T`. Fields after the type's
// `required_field_count` appear only when they are set.
template <class T, class Field>
bool is_omitted([[maybe_unused]] std::size_t index, [[maybe_unused]] const Field& field) {
  if constexpr (requires { T::required_field_count; }) {
    return index >= T::required_field_count && field == Field{};
  } else {
    return false;
  }
}

template <class Policy, HasFields T>
struct RecordAccessors {
  static const auto& get_field_names() {
    static const auto names = Policy::template get_field_names<T>();
    return names;
  }

  static auto get_field_nodes(const void* value) {
    static const T default_record{};
    std::size_t index = 0;
    const auto make_field_node = [&](const auto& field) {
      return is_omitted<T>(index++, field) ? Node{}
                                           : make_node<Policy>(value != nullptr ? &field : nullptr);
    };
    return std::apply(
        [&](const auto&... field) {
          return std::array<Node, sizeof...(field)>{make_field_node(field)...};
        },
        T::fields(value != nullptr ? *cast_to<T>(value) : default_record));
  }

  static std::size_t count_children(const void* value) {
    return std::ranges::count_if(get_field_nodes(value),
                                 [](Node field) { return field.descriptor != nullptr; });
  }

  static void for_each_child(const void* value, const ChildVisitor& visitor) {
    for (std::size_t index = 0; const Node field : get_field_nodes(value)) {
      if (const std::string_view name = get_field_names()[index++]; field.descriptor != nullptr) {
        visitor(name, field);
      }
    }
  }

  static Node find_child(const void* value, std::string_view key) {
    const auto name = std::ranges::find(get_field_names(), key);
    return name == get_field_names().end()
               ? Node{}
               : get_field_nodes(value)[name - get_field_names().begin()];
  }
};

template <class Policy, class T>
struct TableAccessors {
  static std::size_t count_children(const void* value) { return cast_to<T>(value)->size(); }

  static void for_each_child(const void* value, const ChildVisitor& visitor) {
    for (const auto& [key, element] : *cast_to<T>(value)) {
      visitor(key, make_node<Policy>(&element));
    }
  }

  static Node find_child(const void* value, std::string_view key) {
    const std::string name{key};
    return make_node<Policy>(value != nullptr && cast_to<T>(value)->contains(name)
                                 ? &cast_to<T>(value)->at(name)
                                 : nullptr);
  }
};

template <class Policy, class T>
struct ListAccessors {
  static std::size_t count_children(const void* value) { return cast_to<T>(value)->size(); }

  static void for_each_child(const void* value, const ChildVisitor& visitor) {
    for (const auto& element : *cast_to<T>(value)) {
      visitor("", make_node<Policy>(&element));
    }
  }

  static Node find_child(const void* value, std::string_view key) {
    const std::int64_t index = parse_integer(key).value_or(-1);
    const bool has_element = value != nullptr && std::cmp_less(index, count_children(value));
    return index < 0
               ? Node{}
               : make_node<Policy>(has_element
                                       ? &*std::ranges::next(cast_to<T>(value)->begin(), index)
                                       : nullptr);
  }
};

// The accessors that expose a pair as a two-element list. A map with non-string keys is therefore a
// list of two-element lists.
template <class Policy, class T>
struct PairAccessors {
  static std::size_t count_children(const void* /*value*/) { return 2; }

  static void for_each_child(const void* value, const ChildVisitor& visitor) {
    visitor("", find_child(value, "0"));
    visitor("", find_child(value, "1"));
  }

  static Node find_child(const void* value, std::string_view key) {
    if (key == "0") {
      return make_node<Policy>(value != nullptr ? &cast_to<T>(value)->first : nullptr);
    }
    return key == "1" ? make_node<Policy>(value != nullptr ? &cast_to<T>(value)->second : nullptr)
                      : Node{};
  }
};

template <class T>
concept StringKeyedMap =
    binary::is_specialization_of<T, std::map> && StringLike<typename T::key_type>;

template <class Leaf>
constexpr TypeDescriptor::Kind get_leaf_kind() {
  using enum TypeDescriptor::Kind;
  if constexpr (std::same_as<Leaf, std::string>) {
    return string;
  } else {
    return std::same_as<Leaf, bool> ? boolean : number;
  }
}

template <class Accessors>
constexpr TypeDescriptor make_container_descriptor(TypeDescriptor::Kind kind) {
  return {.kind = kind,
          .count_children = Accessors::count_children,
          .for_each_child = Accessors::for_each_child,
          .find_child = Accessors::find_child};
}

template <class Policy, class T>
constexpr TypeDescriptor make_descriptor() {
  using enum TypeDescriptor::Kind;
  if constexpr (requires(const T& leaf) { Policy::convert_leaf(leaf); }) {
    return {.kind = get_leaf_kind<decltype(Policy::convert_leaf(std::declval<const T&>()))>(),
            .get_scalar = [](const void* value) {
              return Scalar{Policy::convert_leaf(*cast_to<T>(value))};
            }};
  } else if constexpr (HasFields<T>) {
    return make_container_descriptor<RecordAccessors<Policy, T>>(record);
  } else if constexpr (StringKeyedMap<T>) {
    return make_container_descriptor<TableAccessors<Policy, T>>(table);
  } else if constexpr (binary::is_specialization_of<T, std::pair>) {
    return make_container_descriptor<PairAccessors<Policy, T>>(list);
  } else {
    return make_container_descriptor<ListAccessors<Policy, T>>(list);
  }
}

template <class Policy, class T>
Node make_node(const T* value) {
  if constexpr (requires { Policy::make_custom_node(value); }) {
    return Policy::make_custom_node(value);
  } else if constexpr (binary::is_specialization_of<T, std::optional> || std::is_pointer_v<T>) {
    return make_node<Policy>(value != nullptr && *value ? &**value : nullptr);
  } else if constexpr (binary::is_specialization_of<T, std::variant>) {
    // An absent variant has the descriptor of its first alternative.
    return value != nullptr
               ? std::visit([](const auto& alternative) { return make_node<Policy>(&alternative); },
                            *value)
               : make_node<Policy, std::variant_alternative_t<0, T>>(nullptr);
  } else {
    static constexpr TypeDescriptor descriptor = make_descriptor<Policy, T>();
    return {value, &descriptor};
  }
}

}  // namespace hearsay::reflection
