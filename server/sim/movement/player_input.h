#pragma once

// Each heading applies from the tick that the client specified, which may be slightly in the future
// or in the past. The server therefore reproduces the client's prediction exactly, and a body moves
// only once per tick regardless of how many headings are sent.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Applies `walk`, or queues it if `walk.tick` is in the future. Sends a correction if `walk.tick`
// was clamped, or if `walk` has a heading and `player` cannot move. Ignores `walk` during a map
// load.
void handle_walk_input(const StepContext& context, Player& player, const Walk& walk);

// Records the position of `player` in `position_history`, and applies the queued walk that is due.
// Must be called at the start of each tick.
void apply_pending_walk(const StepContext& context, Player& player);

// Stops the body of `player` at the position where the last received heading takes effect. Sends a
// correction only if that heading was not already a stop.
void stop_movement(const StepContext& context, Player& player);

// Stops the body of `player` at its current position, and ignores movement input until the client
// sends `MapLoaded`.
void wait_for_map_load(const StepContext& context, Player& player);
// Accepts movement input again, unless `map_loaded` acknowledges an earlier map entry.
void handle_map_loaded(Player& player, MapLoaded map_loaded);

// Sends the authoritative motion of the body of `player` to their client, except during a map load.
void resend_motion(const StepContext& context, Player& player);

// Returns the position of the body of `player` at the start of `tick`, which must be within the
// range of `position_history`.
Point get_past_position(const Player& player, Ticks tick);

}  // namespace hearsay::sim
