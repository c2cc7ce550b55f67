#include "shared/spatial/movement.h"

#include <algorithm>
#include <cstdlib>

#include "shared/core/limits.h"

namespace hearsay {
namespace {

using Axis = Millimetres Point::*;

// Returns how much of `requested_distance` a body can move along `axis` before it collides.
Millimetres compute_free_distance(const CollisionMap& collision_map, Point from, Axis axis,
                                  Millimetres requested_distance) {
  const Box body_box = make_centred_box(from, collision_map.get_body_radius());
  const auto is_free = [&](Millimetres distance) {
    Box entered_area = body_box;
    entered_area.min_corner.*axis =
        requested_distance > 0 ? body_box.max_corner.*axis : body_box.min_corner.*axis - distance;
    entered_area.max_corner.*axis = entered_area.min_corner.*axis + distance;
    return !collision_map.blocks_movement(entered_area, from);
  };
  if (requested_distance == 0 || is_free(std::abs(requested_distance))) {
    return requested_distance;
  }

  Millimetres free_length = 0;
  Millimetres blocked_length = is_free(1) ? std::abs(requested_distance) : 0;
  while (blocked_length - free_length > 1) {
    const Millimetres midpoint = (free_length + blocked_length) / 2;
    (is_free(midpoint) ? free_length : blocked_length) = midpoint;
  }
  return requested_distance > 0 ? free_length : -free_length;
}

// Returns the smallest signed sidestep that clears a corner, or 0 if the wall blocks more than half
// of the body.
Millimetres compute_corner_sidestep(const CollisionMap& collision_map, Point position,
                                    Point displacement, Axis primary_axis, Axis secondary_axis) {
  Millimetres min_sidestep = 0;
  for (const int sign : {1, -1}) {
    if (4 * sign * (displacement.*secondary_axis) <= -std::abs(displacement.*primary_axis)) {
      continue;
    }

    // A wall can end only at the edge of a cell.
    const Millimetres edge = position.*secondary_axis - (sign * collision_map.get_body_radius());
    const Millimetres offset_in_cell =
        (((sign * edge) % CollisionMask::cell_size) + CollisionMask::cell_size) %
        CollisionMask::cell_size;
    const Millimetres max_sidestep =
        min_sidestep == 0 ? collision_map.get_body_radius() : std::abs(min_sidestep) - 1;
    for (Millimetres step = CollisionMask::cell_size - offset_in_cell; step <= max_sidestep;
         step += CollisionMask::cell_size) {
      Point sidestep_position = position;
      sidestep_position.*secondary_axis += sign * step;
      if (compute_free_distance(collision_map, sidestep_position, primary_axis,
                                displacement.*primary_axis > 0 ? 1 : -1) != 0 &&
          compute_free_distance(collision_map, position, secondary_axis, sign * step) ==
              sign * step) {
        min_sidestep = sign * step;
        break;
      }
    }
  }
  return min_sidestep;
}

}  // namespace

Point extrapolate_position(const MotionSegment& motion, Ticks tick) {
  const Point step = compute_offset(motion.movement.heading, motion.movement.speed_per_tick);
  const auto extrapolate_axis = [&](Axis axis) {
    const std::int64_t coordinate =
        (motion.start_position.*axis) + ((step.*axis) * (tick - motion.start_tick).count());
    return static_cast<Millimetres>(
        std::clamp<std::int64_t>(coordinate, 0, std::int64_t{max_map_side_tiles} * metre));
  };
  return {extrapolate_axis(&Point::x), extrapolate_axis(&Point::y)};
}

Point walk_one_tick(const CollisionMap& collision_map, Point from, MovementState movement) {
  const Point displacement = compute_offset(movement.heading, movement.speed_per_tick);
  const bool is_horizontal = std::abs(displacement.x) >= std::abs(displacement.y);
  const Axis primary_axis = is_horizontal ? &Point::x : &Point::y;
  const Axis secondary_axis = is_horizontal ? &Point::y : &Point::x;

  Point to = from;
  to.*primary_axis +=
      compute_free_distance(collision_map, to, primary_axis, displacement.*primary_axis);
  const bool is_blocked = (to - from).*primary_axis != displacement.*primary_axis;
  to.*secondary_axis +=
      compute_free_distance(collision_map, to, secondary_axis, displacement.*secondary_axis);

  if (is_blocked) {
    const Millimetres remaining_distance =
        std::max(movement.speed_per_tick - std::abs(to.x - from.x) - std::abs(to.y - from.y), 0);
    to.*secondary_axis += std::clamp(
        compute_corner_sidestep(collision_map, to, displacement, primary_axis, secondary_axis),
        -remaining_distance, remaining_distance);
  }
  return to;
}

}  // namespace hearsay
