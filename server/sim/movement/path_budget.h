#pragma once

#include <vector>

#include "server/sim/step_context.h"
#include "shared/spatial/pathfinding.h"

namespace hearsay::sim {

// All path searches in the simulation share one budget. A search always runs to completion, and any
// nodes beyond the tick's budget are deducted from the following ticks.

inline constexpr int path_nodes_per_tick = 4000;
// The node limit of one search. A search that exceeds the limit returns no path.
inline constexpr int max_nodes_per_search = 12'000;

// The priority of a path search. `routine` searches may use three quarters of the budget. The
// remainder is reserved for the latency-sensitive `immediate` searches of companions and combat.
enum class SearchPriority : std::uint8_t { routine, immediate };

inline bool has_search_budget(const World& world, SearchPriority priority) {
  return world.path_node_debt <
         (priority == SearchPriority::routine ? 3 : 4) * path_nodes_per_tick / 4;
}

// Searches for a path and charges its cost to the budget. Returns the waypoints in reverse order,
// or an empty list if there is no path.
std::vector<Point> find_path_with_budget(const StepContext& context,
                                         const CollisionMap& collision_map,
                                         const PathRequest& request);

// Subtracts `path_nodes_per_tick` from `world.path_node_debt`. Must be called once per tick.
void renew_search_budget(World& world);

}  // namespace hearsay::sim
