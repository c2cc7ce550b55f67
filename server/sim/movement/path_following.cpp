#include "server/sim/movement/path_following.h"

#include <algorithm>

#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_budget.h"

namespace hearsay::sim {
namespace {

// The largest heading change that is deferred. The threshold saves bandwidth, because each movement
// change is replicated to every client that has the body in view.
constexpr int max_ignored_turn = 6;

}  // namespace

bool walk_towards(const StepContext& context, BodyId id, PathState& path, Point goal,
                  Millimetres goal_radius, Millimetres speed_per_tick) {
  const Body& body = context.world.bodies[id];
  const CollisionMap& collision_map = context.world.collision_maps[body.map];
  if (speed_per_tick == 0 || (is_within_range(body.position, goal, goal_radius) &&
                              collision_map.can_see(body.position, goal))) {
    path = {};
    stop_body(context, id);
    return false;
  }

  if (path.planned_tick == Ticks{} ||
      context.world.now - path.planned_tick >= replanning_interval) {
    if (collision_map.can_walk_straight(body.position, goal)) {
      path = {{goal}, context.world.now};
    } else if (has_search_budget(context.world, SearchPriority::immediate)) {
      path = {find_path_with_budget(context, collision_map,
                                    {body.position, goal, std::min(goal_radius, metre / 2),
                                     max_nodes_per_chase_path}),
              context.world.now};
    }
  }
  while (!path.waypoints.empty() &&
         is_within_range(body.position, path.waypoints.back(), speed_per_tick * 3 / 4)) {
    path.waypoints.pop_back();
    path.planned_tick = path.waypoints.empty() ? Ticks{} : path.planned_tick;
  }
  if (path.waypoints.empty()) {
    const bool is_unreachable = path.planned_tick != Ticks{};
    if (is_unreachable) {
      stop_body(context, id);
    }
    return !is_unreachable;
  }

  const Heading heading = compute_heading(body.position, path.waypoints.back());
  const int turn_angle = compute_turn_angle(body.movement.heading, heading);
  if (body.movement.speed_per_tick != speed_per_tick || std::abs(turn_angle) > max_ignored_turn) {
    set_body_movement(context, id, {heading, speed_per_tick});
  }
  return true;
}

void stop_body(const StepContext& context, BodyId id, std::optional<Point> facing_target) {
  const Body& body = context.world.bodies[id];
  const MovementState movement{facing_target ? compute_heading(body.position, *facing_target)
                                             : body.movement.heading};
  if (movement != body.movement) {
    set_body_movement(context, id, movement);
  }
}

}  // namespace hearsay::sim
