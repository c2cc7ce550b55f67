#pragma once

#include <optional>
#include <vector>

#include "shared/spatial/collision_map.h"

namespace hearsay {

struct PathRequest {
  Point from;
  Point to;
  // The radius of the goal area. If nonzero, any point within this distance of `to` that has line
  // of sight to `to` is a goal.
  Millimetres goal_radius = 0;
  // The maximum number of nodes to expand before the search fails.
  int node_budget = 2'000'000;
};

struct PathResult {
  // A short, collision-free path that ends at the goal.
  std::optional<std::vector<Point>> waypoints;
  int node_count = 0;
  // Whether the search failed because it reached `node_budget`. If false and `waypoints` is
  // nullopt, no path exists on the search grids.
  bool is_budget_exhausted = false;
};

// Runs a weighted A* search from `request.from` to `request.to`, and smooths the resulting path.
PathResult find_path(const CollisionMap& collision_map, const PathRequest& request);

}  // namespace hearsay
