#pragma once

#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Returns the zones that contain `location`, in name order.
std::vector<EntityId> find_zones_at(const StepContext& context, Location location);

// Runs the zone callbacks for `player`. Must be called once per tick. The positions since the
// previous call are checked, up to `max_heading_lateness` in the past, so a late heading input
// cannot skip a zone.
void update_player_zones(const StepContext& context, Player& player);

}  // namespace hearsay::sim
