#include "client/core/path_follower.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "shared/spatial/pathfinding.h"
#include "shared/spatial/polygon.h"

namespace hearsay::client {
namespace {

constexpr int max_ticks_without_progress =
    6;  // When exceeded, the waypoint is skipped or `is_stuck_` is set.

// Returns the heading of the first of two steps from `position` to `goal`. Each step has length
// `speed_per_tick`, so a `goal` at a shorter distance requires two steps.
Heading compute_sidestep_heading(Point position, Point goal, Millimetres speed_per_tick) {
  const auto compute_distance_error = [&](int angle) {
    const Point intermediate_position =
        position + compute_offset(rotate_heading(Heading::east, angle), speed_per_tick);
    return std::abs(compute_distance_squared(intermediate_position, goal) -
                    compute_square(speed_per_tick));
  };
  return rotate_heading(Heading::east, std::ranges::min(std::views::iota(0, heading_count), {},
                                                        compute_distance_error));
}

}  // namespace

std::optional<std::vector<Point>> plan_path(WorldConnection& connection, Point goal,
                                            Millimetres reach) {
  const PathRequest request{connection.get_body_sampler().get_local_body().pose.position, goal,
                            reach};
  const Millimetres radius = connection.get_map_loader().get_collision_map().get_body_radius();

  CollisionMap safe_collision_map = connection.get_map_loader().get_collision_map();
  bool has_avoided_zones = false;
  for (const MapEntity& zone : connection.get_map().map_entities) {
    if (zone.kind != "warp" && zone.kind != "hazard") {
      continue;
    }
    const std::vector<Box> boxes = split_into_boxes(zone);
    if (std::ranges::none_of(
            boxes, [&](Box box) { return intersects(box, make_centred_box(goal, radius)); })) {
      for (const Box box : boxes) {
        has_avoided_zones = safe_collision_map.set_barrier({box, true}, true) || has_avoided_zones;
      }
    }
  }
  auto path = find_path(safe_collision_map, request).waypoints;
  return path || !has_avoided_zones
             ? path
             : find_path(connection.get_map_loader().get_collision_map(), request).waypoints;
}

std::optional<Heading> PathFollower::compute_next_heading(Point position) {
  const Millimetres tolerance = std::max(speed_per_tick_ / 25, 2);
  while (!is_finished()) {
    const Point waypoint = waypoints_[next_waypoint_index_];
    const std::int64_t squared_distance = compute_distance_squared(position, waypoint);
    ticks_without_progress_ =
        squared_distance < min_distance_squared_.value_or(squared_distance + 1)
            ? 0
            : ticks_without_progress_ + 1;
    min_distance_squared_ =
        std::min(squared_distance, min_distance_squared_.value_or(squared_distance));

    if (squared_distance > compute_square(tolerance) &&
        ticks_without_progress_ <= max_ticks_without_progress) {
      const bool is_one_step_away =
          squared_distance >= compute_square(speed_per_tick_ - tolerance) &&
          squared_distance <= compute_square(speed_per_tick_ + tolerance);
      return squared_distance >= compute_square(2 * speed_per_tick_) || is_one_step_away
                 ? compute_heading(position, waypoint)
                 : compute_sidestep_heading(position, waypoint, speed_per_tick_);
    }

    is_stuck_ = squared_distance > compute_square(2 * speed_per_tick_);
    next_waypoint_index_ = is_stuck_ ? waypoints_.size() : next_waypoint_index_ + 1;
    min_distance_squared_.reset();
  }
  return std::nullopt;
}

}  // namespace hearsay::client
