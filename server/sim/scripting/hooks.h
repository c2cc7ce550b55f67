#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// Runs the hook script named by the property `property_name` of entity `id`, if set, to completion
// in one step. A hook displays no lines, so it can run at any time, including during a conversation
// or while `player` is leaving the world.
void run_hook(const StepContext& context, Player& player, EntityId id,
              std::string_view property_name);

// Returns an expression that calls `name` with `arguments`. Throws `ScriptError` if that call
// cannot be made from outside a script.
script::Expression make_direct_call(const script::Program& program, std::string_view name,
                                    bool is_command, std::span<const Value> arguments);

// Returns an expression that assigns `value` to the variable `name`. Throws `ScriptError` if the
// assignment is invalid, for example if `value` cannot be converted to the declared type.
script::Expression make_direct_assignment(const script::Program& program, std::string_view name,
                                          const Value& value);

// Runs `command` outside any script. The command `set` takes a variable and a value as `arguments`.
// A failure is reported as a warning.
void run_direct_command(const StepContext& context, Player& player, const std::string& command,
                        std::span<const Value> arguments);

// These functions run script code without a player, so only world variables are available. `npc`
// supplies the script's entity and the RNG.
void run_hook_as_npc(const StepContext& context, BodyId npc, EntityId id,
                     std::string_view property_name);
ScriptStatus run_actions_as_npc(const StepContext& context, BodyId npc,
                                std::span<const script::Expression> actions);
bool evaluate_condition_as_npc(const StepContext& context, BodyId npc,
                               const script::Expression& condition);

}  // namespace hearsay::sim
