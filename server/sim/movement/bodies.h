#pragma once

#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Adds `body` to the world and returns its id. The lowest free id is reused.
BodyId add_body(const StepContext& context, const Body& body);
void remove_body(const StepContext& context, BodyId id);

// Sets the position of body `id` on its current map, and updates the spatial indexes.
void set_body_position(const StepContext& context, BodyId id, Point position);

// Moves body `id` to `destination`, which may be on any map, and updates the spatial indexes.
void teleport_body(const StepContext& context, BodyId id, Location destination);

// Returns the bodies within `radius` of `centre`, sorted by id so that the result does not depend
// on the grid's insertion order.
std::vector<BodyId> find_bodies_near(const StepContext& context, Location centre,
                                     Millimetres radius);
// Returns the players within `radius` of `centre`, sorted by body id.
std::vector<Player*> find_players_near(const StepContext& context, Location centre,
                                       Millimetres radius);

// Returns a mutable reference to the status of body `id`, and queues the status for replication to
// the clients that have the body in view.
BodyStatus& get_mutable_body_status(const StepContext& context, BodyId id);

// Sets the movement of body `id` from the current tick, and queues `movement` for replication to
// the clients that have the body in view.
void set_body_movement(const StepContext& context, BodyId id, MovementState movement);

// Returns the position at `target_tick` of a body that follows `motion` on `map`.
Point predict_position(const StepContext& context, MapId map, const MotionSegment& motion,
                       Ticks target_tick);

// Advances every moving body by one tick.
void move_bodies(const StepContext& context);

}  // namespace hearsay::sim
