#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// The maximum distance between a companion and the leader. A companion that exceeds this distance
// is teleported to the leader, as is one that has no path and is not already near the leader.
inline constexpr Millimetres max_follow_distance = 14 * metre;

// Makes each companion of `player` that is not down follow the leader or attack an enemy. Must be
// called once per tick.
void update_companions(const StepContext& context, Player& player);

// Returns a position directly behind the leader, or the leader's position if the position behind is
// obstructed.
Point get_position_behind_leader(const StepContext& context, const Player& player);

// Teleports every companion of `player` to the position behind the leader.
void teleport_companions_to_leader(const StepContext& context, Player& player);

}  // namespace hearsay::sim
