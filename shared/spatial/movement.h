#pragma once

#include <optional>

#include "shared/spatial/collision_map.h"

namespace hearsay {

// The direction and speed of a body. Only changes to this state are replicated.
struct MovementState {
  // The direction of movement, or the direction that a stationary body faces.
  Heading heading = Heading::south;
  Millimetres speed_per_tick = 0;
  bool is_talking = false;
  HEARSAY_NAMED_FIELDS((heading, "heading"), (speed_per_tick, "stride"), (is_talking, "talking"))
};

// A segment of uniform motion: the body is at `start_position` at the start of `start_tick`, and
// then moves according to `movement`.
struct MotionSegment {
  Ticks start_tick{};
  Point start_position;
  MovementState movement;
  HEARSAY_NAMED_FIELDS((start_tick, "since"), (start_position, "from"), (movement, "gait"))
};

// Returns `movement` updated to walk along `heading` at `speed_per_tick`, or to stop if `heading`
// is nullopt.
constexpr MovementState apply_movement_input(MovementState movement, std::optional<Heading> heading,
                                             Millimetres speed_per_tick) {
  return {heading.value_or(movement.heading), heading ? speed_per_tick : 0, movement.is_talking};
}

// Returns the position that `motion` reaches at `tick`, ignoring collision. The result is clamped
// to the maximum map size.
Point extrapolate_position(const MotionSegment& motion, Ticks tick);

// Returns the position of a body after one tick of `movement`, starting at `from`. The server and
// every client run this function. The body slides along walls and is deflected around corners.
Point walk_one_tick(const CollisionMap& collision_map, Point from, MovementState movement);

}  // namespace hearsay
