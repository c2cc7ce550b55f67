#pragma once

#include <string>
#include <string_view>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// This file starts and ends quests. Each `quest` must exist in the content, and an operation
// without a `player` parameter applies to the player of `transaction`.

// Returns the record of `quest`, or a default record if `player` has none.
const QuestState& get_quest_state(const Player& player, std::string_view quest);
QuestStatus get_quest_status(ScriptTransaction& transaction, const std::string& quest);

// Returns the state of `quest` for modification. The updated view is sent to `player` when
// `transaction` commits.
QuestState& get_mutable_quest_state(ScriptTransaction& transaction, Player& player,
                                    const std::string& quest);

// Starts `quest` if it is available, and otherwise does nothing.
void start_quest(ScriptTransaction& transaction, const std::string& quest);

// Removes the collected items and grants the rewards for `outcome`. Fails if `quest` is not ready
// or the rewards do not fit in the inventory.
ScriptStatus turn_in_quest(ScriptTransaction& transaction, const std::string& quest,
                           const std::string& outcome);

// Moves `quest` to `target_phase` if it is active, and otherwise does nothing.
void stop_quest(ScriptTransaction& transaction, const std::string& quest,
                QuestState::Phase target_phase);

// Returns the first ready quest of `quest_giver`, falling back to the first available quest and
// then to the first active quest. Returns an empty string if there is none.
std::string select_npc_quest(ScriptTransaction& transaction, const EntityDefinition& quest_giver);

// Formats `reward` for display, for example as "5 × Coins, 10 experience".
std::string format_reward(const Content& content, const Reward& reward);

}  // namespace hearsay::sim
