#pragma once

#include <optional>
#include <vector>

#include "client/core/world_connection.h"
#include "shared/spatial/geometry.h"

namespace hearsay::client {

// Returns the waypoints of a path from the player to within `reach` of `goal`, or `std::nullopt` if
// there is none. Where possible, the path avoids warps and hazards other than those at `goal`.
std::optional<std::vector<Point>> plan_path(WorldConnection& connection, Point goal,
                                            Millimetres reach);

// Steers a body through the waypoints of a path by computing one heading per tick, the same input
// that an analogue stick produces.
class PathFollower {
 public:
  PathFollower(std::vector<Point> waypoints, Millimetres speed_per_tick)
      : waypoints_{std::move(waypoints)}, speed_per_tick_{speed_per_tick} {}

  // Returns the heading to walk along from `position`, or `std::nullopt` once the path is finished
  // or blocked. Call this once per tick.
  std::optional<Heading> compute_next_heading(Point position);

  [[nodiscard]] bool is_finished() const { return next_waypoint_index_ == waypoints_.size(); }
  [[nodiscard]] bool is_stuck() const { return is_stuck_; }

 private:
  std::vector<Point> waypoints_;
  Millimetres speed_per_tick_;
  std::size_t next_waypoint_index_ = 0;
  // The minimum squared distance to the next waypoint so far.
  std::optional<std::int64_t> min_distance_squared_;
  int ticks_without_progress_ = 0;
  bool is_stuck_ = false;
};

}  // namespace hearsay::client
