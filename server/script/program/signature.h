#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace hearsay::script {

// The type of a parameter or result. `item` and all later types are strings that name content.
enum class Type : std::uint8_t {
  no_value,
  any_value,
  boolean,
  number,
  count,
  text,
  phrase,  // A player-visible string, which is translated.
  item,
  entity,
  npc,
  script,
  node,
  hook,           // A script that has no lines.
  entity_or_map,  // The name of an entity or a map.
  slot,
  object,  // The name of an object type.
  world_variable,
  sound,
  voice,  // A sound that clients download on demand.
  quest,
  shop,
  trade,
  party_member,
  signal,
  routine,
  point,
  point_type,
  animation,
  event,
  recorded_event,  // An event type, as the argument of a command that records the event.
  event_field,     // The name of an event's field.
  npc_hook,        // A hook that runs without a player.
};

struct Parameter {
  std::string_view name;
  Type type = Type::text;
};

// A property of a command or function that the compilers and the static analysis depend on.
enum class Trait : std::uint8_t {
  none,
  uses_rng,
  gives_reward,
  has_cost,
  disables_entity,  // The command can prevent its script from running again.
  suspends,         // The script continues after a nested call.
  cosmetic,         // The command changes no saved state, so a rollback ignores it.
  transient,        // The function's result is valid only in the current step.
  opaque,           // A game-defined callable, which may read or write any state.
};

// An entry in the table of commands and functions. A command's `result` is `Type::no_value`.
struct Signature {
  std::string_view name;
  std::vector<Parameter> parameters;
  Type result = Type::no_value;
  std::string_view summary;
  Trait trait = Trait::none;
  bool needs_player = false;
  // The name of the command that reverts this command, given the same arguments.
  std::string_view inverse;
  bool is_variadic = false;  // If true, the last parameter accepts zero or more arguments.

  [[nodiscard]] bool accepts_argument_count(std::size_t argument_count) const {
    return is_variadic ? argument_count + 1 >= parameters.size()
                       : argument_count == parameters.size();
  }

  // Returns the parameter that receives the argument at `argument_index`. Extra arguments map to
  // the last parameter.
  [[nodiscard]] const Parameter& get_parameter(std::size_t argument_index) const {
    return argument_index < parameters.size() ? parameters[argument_index] : parameters.back();
  }
};

// The keywords of Yarn and of dialog files, which cannot be used as command names.
inline constexpr auto reserved_words = std::to_array<std::string_view>(
    {"and",   "call",    "case",   "declare", "detour", "else", "elseif", "end",  "endenum",
     "endif", "endonce", "enum",   "false",   "if",     "is",   "jump",   "not",  "null",
     "once",  "or",      "return", "set",     "stop",   "true", "voice",  "wait", "xor",
     "eq",    "neq",     "gt",     "gte",     "lt",     "lte",  "to"});

// The names of the built-in mood cues. The mood of a spoken dialog line is sent when the line is
// displayed, whereas its other actions run after the answer.
inline constexpr std::array<std::string_view, 6> moods{"angry",   "sad",   "amused",
                                                       "neutral", "bored", "scared"};

}  // namespace hearsay::script
