#pragma once

// This file runs the `on_focus` and `on_unfocus` hooks when an entity gains or loses a player's
// focus.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Runs `on_unfocus` for the previously focused entity, and then `on_focus` for the newly focused
// entity. A hook is deferred to a later call while its entity's cooldown is active.
void update_focus_hooks(const StepContext& context, Player& player);

// Runs `on_unfocus` immediately, regardless of the cooldown. Must be called when `player` leaves
// the world or is teleported.
void clear_focus(const StepContext& context, Player& player);

}  // namespace hearsay::sim
