#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// The autosave interval for a player's position. A crash loses at most this duration of movement.
inline constexpr Ticks position_save_interval = 4s;

// Copies the position of `player` into their character state, and queues that state to be saved.
void save_character_state(const StepContext& context, Player& player);
// Saves the character state if `player` has moved and `position_save_interval` has elapsed since
// the last save.
void autosave_character_state(const StepContext& context, Player& player);

}  // namespace hearsay::sim
