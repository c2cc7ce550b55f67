#pragma once

// This file defines the single table of script commands and functions, which is used by the
// compilers, the checker and the documentation generator.

#include "server/script/interpreter/host.h"

namespace hearsay::sim {

class ScriptTransaction;
struct Command;

std::span<const script::Signature> get_command_signatures();

// Appends `new_commands` to the command table. Must be called before any script is compiled.
void add_commands(std::span<const Command> new_commands);

// Runs the command at `command_index` with `arguments`, and returns the command's result or error.
// Fails if the command requires a player and `transaction` has none.
std::expected<Value, script::ScriptError> run_command(std::size_t command_index,
                                                      ScriptTransaction& transaction,
                                                      std::span<const Value> arguments);

}  // namespace hearsay::sim
