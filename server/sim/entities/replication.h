#pragma once

// A client's map contains each entity in its initial state. These functions replicate the changes
// from that initial state.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Sends the state of entity `id` to the affected players, and updates the entity's barrier and the
// nearby prompts. Must be called after the state changes. `player` may be null if the entity is
// shared.
void replicate_entity(const StepContext& context, const Player* player, EntityId id);

// Sends the state of the shared entity `id` to every player on `map`, which is the entity's current
// or previous map.
void replicate_entity_on_map(const StepContext& context, MapId map, EntityId id);

// Sends `player` the state of every entity on the player's map that is not in its initial state.
void replicate_map_entities(const StepContext& context, const Player& player);

}  // namespace hearsay::sim
