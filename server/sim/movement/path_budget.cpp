#include "server/sim/movement/path_budget.h"

#include <algorithm>

namespace hearsay::sim {

std::vector<Point> find_path_with_budget(const StepContext& context,
                                         const CollisionMap& collision_map,
                                         const PathRequest& request) {
  // The fixed cost of a search. Even a straight path needs collision checks.
  constexpr int base_cost = 20;
  PathResult result = find_path(collision_map, request);
  context.world.path_node_debt += base_cost + result.node_count;

  std::vector<Point> waypoints = std::move(result.waypoints).value_or(std::vector<Point>{});
  std::ranges::reverse(waypoints);
  return waypoints;
}

void renew_search_budget(World& world) {
  world.path_node_debt = std::max(world.path_node_debt - path_nodes_per_tick, 0);
}

}  // namespace hearsay::sim
