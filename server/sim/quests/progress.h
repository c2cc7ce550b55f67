#pragma once

#include <span>
#include <string>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// This file advances quests. The cost is proportional to a player's open quests, not to the number
// of quests in the content.

// Returns the progress of `player` towards `objective`, from 0 to `objective.count`.
ItemCount get_objective_progress(const Player& player, const QuestState& state,
                                 const Objective& objective);

// Advances every current objective of `kind` whose target is in `target_names`. A non-empty
// `source` counts only once per stage.
void advance_objectives(ScriptTransaction& transaction, Objective::Kind kind,
                        std::span<const std::string> target_names, const std::string& source);

// Advances the objectives of `kind` that target `entity`, in a new transaction. Must not be called
// inside a transaction.
void advance_objectives(const StepContext& context, Player& player, Objective::Kind kind,
                        const EntityDefinition& entity);

// Updates the quests that require `item`. Must be called after the player's count of `item`
// changes.
void update_collect_objectives(ScriptTransaction& transaction, Player& player,
                               const std::string& item);

// Advances `quest` past each consecutive stage whose objectives are met.
void advance_completed_stages(ScriptTransaction& transaction, Player& player,
                              const std::string& quest);

}  // namespace hearsay::sim
