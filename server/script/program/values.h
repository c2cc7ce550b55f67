#pragma once

// Conversions between value types. Dialog JSON is untyped, so any value can be read as any type.

#include "db/records/persistent_state.h"

namespace hearsay::script {

// Returns false for false, 0 and the strings "", "0", "false" and "False", and true for any other
// `value`.
bool to_boolean(const Value& value);

// Parses `text` as a number. Returns 0 if `text` is empty, and `std::nullopt` if `text` is not
// numeric.
std::optional<double> parse_script_number(const std::string& text);

// Returns `value` as a number, where a boolean is 0 or 1. Returns `std::nullopt` for a non-numeric
// string.
inline std::optional<double> to_number(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    return *number;
  }
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag ? 1.0 : 0.0;
  }
  return parse_script_number(std::get<std::string>(value));
}

// Returns `value` as a string, where a boolean is "true" or "false".
std::string to_text(const Value& value);

// Returns `value` as Yarn substitutes it into a line, where a boolean is "True" or "False".
std::string to_display_text(const Value& value);

// Returns whether `a` equals `b`. Values of different types are compared as numbers if either is a
// number, and otherwise as strings.
bool are_equal(const Value& a, const Value& b);

// The storage scope of a variable: `world` (shared by all players) for the prefix `$world_`,
// `player` for any other name that starts with `$`, and otherwise `dialog` (per player, dialog and
// NPC).
enum class Scope : std::uint8_t { dialog, player, world };

inline Scope get_variable_scope(std::string_view variable) {
  if (variable.starts_with("$world_")) {
    return Scope::world;
  }
  return variable.starts_with('$') ? Scope::player : Scope::dialog;
}

// The name prefix of the read-only variable `$enabled/ENTITY`, which is true if that entity is
// enabled.
inline constexpr std::string_view enabled_variable_prefix = "$enabled/";

// Returns the name under which `variable` is saved for the script identified by `key`.
inline std::string get_storage_name(const std::string& variable, const ScriptKey& key) {
  return get_variable_scope(variable) == Scope::dialog
             ? key.entity.get_text() + '/' + key.script.get_text() + '/' + variable
             : variable;
}

}  // namespace hearsay::script
