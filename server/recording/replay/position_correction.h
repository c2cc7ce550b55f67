#pragma once

#include <string>

#include "server/recording/format/file_format.h"
#include "server/sim/step_context.h"

namespace hearsay::recording {

// Corrects a recorded player's position in a world whose maps have been edited. A body is moved
// only to a position that the player could reach by walking.

// Moves `player` next to the entity named `entity_name`, so that the entity becomes the player's
// focus. Returns false if the entity does not exist, cannot be reached or does not gain the focus.
bool approach_entity(const sim::StepContext& context, Player& player,
                     const std::string& entity_name);

// Moves `player` to `sample.position` on the map named `map_name`, unless `player` is down or in a
// conversation. If `sample` records a map entry and `player` is on another map, first activates a
// reachable warp to `map_name`.
void restore_recorded_position(const sim::StepContext& context, Player& player,
                               const PositionSample& sample, const std::string& map_name);

}  // namespace hearsay::recording
