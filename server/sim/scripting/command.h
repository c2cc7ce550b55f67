#pragma once

#include <expected>
#include <functional>
#include <string>
#include <vector>

#include "server/script/interpreter/standard_functions.h"
#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// A `Command` is one row of the command table. Each subsystem defines its rows in its own
// commands.cpp.

using script::Arguments;
using CommandResult = std::expected<Value, script::ScriptError>;

struct Command {
  script::Signature signature;
  std::function<CommandResult(ScriptTransaction&, Arguments)> run;
};

inline CommandResult to_command_result(ScriptStatus status) {
  return status ? CommandResult{} : std::unexpected{std::move(status).error()};
}

std::vector<Command> get_quest_commands();
std::vector<Command> get_party_commands();
std::vector<Command> get_conversation_commands();

// The commands that these functions return require a player only if their signature sets
// `needs_player`.
std::vector<Command> get_event_commands();
std::vector<Command> get_entity_commands();
std::vector<Command> get_routine_commands();

// Returns the routine commands that act on the NPC whose script is running.
std::vector<Command> get_own_npc_commands();

// Returns the entity whose script is running, or null for a condition that belongs to no entity.
inline const EntityDefinition* find_script_entity(const ScriptTransaction& transaction) {
  const auto id =
      find_by_name(transaction.context.content.entities, transaction.conversation.key.entity);
  return id ? &transaction.context.content.entities[*id] : nullptr;
}

// Calls `Handler` if the first argument names a row of the content table `Table`, and fails
// otherwise. An empty name is a no-op, so a script can pass an unset property.
template <auto Table, CommandResult (*Handler)(ScriptTransaction&, Arguments)>
CommandResult run_if_defined(ScriptTransaction& transaction, Arguments arguments) {
  const std::string& name = arguments.get_text(0);
  if ((transaction.context.content.*Table).contains(name)) {
    return Handler(transaction, arguments);
  }
  if (name.empty()) {
    return {};
  }
  return script::make_script_error("the world has no table for " + quote_string(name) +
                                   "; define it, or correct the name");
}

}  // namespace hearsay::sim
