#pragma once

#include "server/model/content.h"
#include "server/model/world.h"

namespace hearsay::sim {

// Returns the state of a world at its first tick, with no players.
WorldState create_initial_state(const Content& content, SavedWorld saved_world);

// Returns a world that consists of `state` and the indexes that are derived from it.
World build_indexes(const Content& content, WorldState state);

}  // namespace hearsay::sim
