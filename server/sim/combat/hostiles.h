#pragma once

#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file implements hostile NPCs. Detection runs per player, so a hostile NPC that is not in
// combat uses no CPU time.

// Returns the hostile NPCs that are available to `player`, within `max_distance` and in line of
// sight, in name order. A defeated NPC is not available.
std::vector<BodyId> find_visible_hostiles(const StepContext& context, Player& player,
                                          Millimetres max_distance);

// Starts combat with each visible hostile NPC that has no target and has `player` within its
// `sight` range, if `player` is a valid target for that NPC.
void alert_nearby_hostiles(const StepContext& context, Player& player);
// Advances every active combat by one tick.
void update_combats(const StepContext& context);

// Returns whether `target` is within attack range and in line of sight of `attacker`.
bool can_hit_target(const StepContext& context, BodyId attacker, BodyId target);

// Applies `damage` from `player` to `hostile`. If `hostile` is defeated, every player in the combat
// receives the rewards.
void damage_hostile(const StepContext& context, Player& player, BodyId hostile, int damage);

}  // namespace hearsay::sim
