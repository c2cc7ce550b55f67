#pragma once

// Defines how the C API exposes reflected values, which are read by JSON Pointer or serialized as
// JSON.

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "shared/core/reflection_node.h"
#include "shared/core/strings.h"
#include "shared/messages/client_map.h"

namespace hearsay::c {

using reflection::Node;
using reflection::TypeDescriptor;

// Resolves the JSON Pointer `path` from `root`. Returns `std::nullopt` if `path` is invalid for the
// type of `root`, or a node with a null `value` if `path` is valid but currently has no value.
std::optional<Node> find_node(Node root, std::string_view path);

// Serializes `node` and its descendants as JSON. An absent value is written as null.
std::string to_json(Node node);

// The enumerator names of `T`. If specialized, `T` is exposed by name instead of by numeric value.
template <class T>
inline constexpr std::span<const std::string_view> enum_names{};

// The policy for `reflection::make_node`. Numbers are exposed as `double`, except that
// `std::uint64_t` becomes a hexadecimal string.
struct NodePolicy {
  template <HasFields T>
  static constexpr auto get_field_names() {
    return T::get_external_names();
  }

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T> || StringLike<T> ||
             std::same_as<T, FileHash> || binary::is_specialization_of<T, std::chrono::duration>
  static auto convert_leaf(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      return value;
    } else if constexpr (StringLike<T>) {
      return std::string{value};
    } else if constexpr (!enum_names<T>.empty()) {
      return std::string{enum_names<T>[std::to_underlying(value)]};
    } else if constexpr (std::same_as<T, FileHash>) {
      return to_hex(value);
    } else if constexpr (std::same_as<T, std::uint64_t>) {
      return fmt::format("{:016x}", value);  // A double cannot represent all 64 bits.
    } else if constexpr (binary::is_specialization_of<T, std::chrono::duration>) {
      return std::chrono::duration<double>{value}.count();
    } else {
      return static_cast<double>(value);
    }
  }

  // Returns an empty node: `std::vector<bool>` holds a collision index, which is derived data and
  // is not exposed.
  static Node make_custom_node(const std::vector<bool>* /*value*/) { return {}; }
  static Node make_custom_node(const Tile* tile);
  static Node make_custom_node(const EntityProperties* properties);
};

// Returns a node that refers to `*value`. `value` may be null.
template <class T>
Node make_node(const T* value) {
  return reflection::make_node<NodePolicy>(value);
}

}  // namespace hearsay::c
