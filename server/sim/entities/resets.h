#pragma once

// This file restores entities to their initial state, so that a puzzle is unsolved for the next
// player. In every function, `player` may be null if the entity is shared.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Starts the reset timers of entity `id` and of its enclosing puzzle. Must be called after the
// entity changes.
void start_reset_timers(const StepContext& context, Player* player, EntityId id);
void start_puzzle_timer(const StepContext& context, EntityId puzzle_member);

// Schedules the reset timers that are saved in `states`.
void restore_reset_timers(const Content& content, World& world, AccountId owner,
                          const EntityStates& states);

void reset_due_entities(const StepContext& context);

// Restores entity `id` to its initial state. A split object is reassembled, and a puzzle also
// resets all the shared entities in its area.
void reset_entity(const StepContext& context, Player* player, EntityId id);

// Resets every shared entity whose initial map is `map`.
void reset_map(const StepContext& context, MapId map);

}  // namespace hearsay::sim
