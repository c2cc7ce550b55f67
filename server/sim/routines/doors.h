#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file lets NPCs open the doors that every player can open, and close each door after passing
// through.

// Returns whether `door` is closed and NPCs cannot open it, because `door` is disabled or has a
// condition or a key.
bool blocks_npcs(const EntityDefinition& door, const EntityState& state);

// Closes the door that `npc` opened and has passed, and opens one door that blocks the straight
// path to `segment_end`, unless `blocks_npcs` is true for it. Must be called before each path
// segment.
void update_doors_on_path(const StepContext& context, BodyId npc, Point segment_end);

}  // namespace hearsay::sim
