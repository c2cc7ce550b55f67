#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <json/value.h>

#include "db/records/persistent_state.h"
#include "shared/core/reflection_node.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {

// The policy for `reflection::make_node` in admin replies and logs. Integers are not converted to
// floating point.
struct RecordJsonPolicy {
  // Returns the JSON keys of `T`: its external names, or its member names if it has none (a struct
  // that is only logged).
  template <HasFields T>
  static auto get_field_names() {
    if constexpr (requires { T::get_external_names(); }) {
      return T::get_external_names();
    } else {
      return split_string(T::field_names(), ",");
    }
  }

  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T> || StringLike<T> ||
             std::same_as<T, CryptoKey> || std::same_as<T, Ticks>
  static auto convert_leaf(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      return value;
    } else if constexpr (StringLike<T>) {
      return std::string{std::string_view{value}};
    } else if constexpr (std::same_as<T, CryptoKey>) {
      return to_hex(value);
    } else if constexpr (std::same_as<T, QuestState::Phase>) {
      return std::string{phase_names.at(std::to_underlying(value))};
    } else if constexpr (std::same_as<T, Ticks>) {
      return std::int64_t{value.count()};
    } else if constexpr (std::is_floating_point_v<T>) {
      return double{value};
    } else if constexpr (std::is_signed_v<T>) {
      return std::int64_t{value};
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }
};

// Copies `node` and its descendants to a JSON document. An absent value becomes null.
Json::Value convert_node_to_json(reflection::Node node);

// Converts any saved record to JSON by reflection, so that no field can be missed.
template <class T>
Json::Value convert_record_to_json(const T& record) {
  return convert_node_to_json(reflection::make_node<RecordJsonPolicy>(&record));
}

}  // namespace hearsay::runtime
