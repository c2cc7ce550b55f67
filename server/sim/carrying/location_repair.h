#pragma once

#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Returns the collision-free location nearest to `location`. Falls back to the collision-free
// location nearest to the initial position of `object`.
ObjectLocation find_drop_location(const Content& content, EntityId object,
                                  const ObjectLocation& location);

// Repairs each object record whose carrier, slot or position is no longer valid, and appends the
// updated rows to `changes`. Call it after startup and after a reload.
void repair_object_locations(const Content& content, WorldState& world,
                             std::vector<RecordChange>& changes);

}  // namespace hearsay::sim
