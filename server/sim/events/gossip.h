#pragma once

#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file propagates events between nearby NPCs. After startup, an exchange is scheduled only
// when an NPC stops walking or receives a new event, so all other NPCs use no CPU time.

// Returns the NPCs within `range` and in line of sight of `location`, except mounts, hostile NPCs
// and shared NPCs that are disabled.
std::vector<BodyId> find_witnesses(const StepContext& context, Location location,
                                   Millimetres range);

// Schedules `npc` to exchange events with nearby NPCs after `gossip_delay`. The exchange is skipped
// if `npc` is moving at that time.
void schedule_gossip(const StepContext& context, BodyId npc);

// Runs the scheduled event exchanges that are due. Must be called once per tick.
void propagate_gossip(const StepContext& context);

}  // namespace hearsay::sim
