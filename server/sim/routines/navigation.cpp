#include "server/sim/routines/navigation.h"

#include <algorithm>
#include <set>

#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_budget.h"
#include "server/sim/movement/path_following.h"
#include "server/sim/routines/doors.h"

namespace hearsay::sim {
namespace {

constexpr Ticks max_segment_duration = 1s;
// The retry limit. Navigation fails when the limit is exceeded.
constexpr int max_navigation_retries = 3;

void queue_path_search(const StepContext& context, BodyId npc) {
  NavigationState& navigation = context.world.npcs[npc].task.navigation;
  navigation.waypoints.clear();
  navigation.previous_distance.reset();
  navigation.is_search_pending = true;
  context.world.path_search_queue.push_back(npc);
  stop_body(context, npc);
}

// Starts to walk towards the next waypoint. Returns false if the previous segment made no progress.
bool begin_path_segment(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  const Body& body = context.world.bodies[npc];
  const Millimetres speed_per_tick = context.content.rules.npc_speed_per_tick;
  const Point waypoint = task.navigation.waypoints.back();
  Heading heading = compute_heading(body.position, waypoint);
  const auto distance = static_cast<Millimetres>(
      compute_dot_product(waypoint - body.position, compute_offset(heading, 1024)) / 1024);
  if (const auto previous_distance = std::exchange(task.navigation.previous_distance, distance);
      previous_distance && distance > *previous_distance - (speed_per_tick / 2)) {
    return false;
  }

  const Ticks duration = std::clamp(Ticks{(distance + (speed_per_tick / 2)) / speed_per_tick},
                                    Ticks{1}, max_segment_duration);
  const int turn_angle = compute_turn_angle(body.movement.heading, heading);
  if (duration == max_segment_duration && std::abs(turn_angle) <= 1) {
    heading = body.movement.heading;
  }
  update_doors_on_path(
      context, npc,
      body.position + compute_offset(heading, speed_per_tick * static_cast<int>(duration.count())));
  if (const MovementState movement{heading, speed_per_tick}; movement != body.movement) {
    set_body_movement(context, npc, movement);
  }
  task.end_tick = context.world.now + duration;
  return true;
}

}  // namespace

void begin_navigation(const StepContext& context, BodyId npc, Location goal,
                      Millimetres goal_radius) {
  Task& task = context.world.npcs[npc].task;
  const Body& body = context.world.bodies[npc];
  task.phase = Task::Phase::walking;
  task.end_tick = context.world.now;
  task.navigation = {goal, goal_radius};

  constexpr Millimetres max_direct_walk_distance = 8 * metre;
  if (goal.map == body.map &&
      is_within_range(body.position, goal.position, max_direct_walk_distance) &&
      context.world.npc_collision_maps[body.map].can_walk_straight(body.position, goal.position)) {
    task.navigation.waypoints = {goal.position};
  } else {
    queue_path_search(context, npc);
  }
}

void run_navigation_search(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  NavigationState& navigation = task.navigation;
  const Body& body = context.world.bodies[npc];
  const CollisionMap& collision_map = context.world.npc_collision_maps[body.map];
  const bool is_goal_on_other_map = navigation.goal.map != body.map;
  navigation.is_search_pending = false;
  navigation.exit =
      is_goal_on_other_map && context.get_npc_entity(npc).can_change_maps
          ? find_next_map_exit(context.content, {body.map, body.position}, navigation.goal.map)
          : std::nullopt;
  task.end_tick = context.world.now;

  const Point target_position = navigation.exit
                                    ? context.content.entities[navigation.exit->entity].position
                                    : navigation.goal.position;
  const Millimetres goal_radius = navigation.exit ? metre : navigation.goal_radius;
  if (navigation.exit || !is_goal_on_other_map) {
    navigation.waypoints = find_path_with_budget(
        context, collision_map,
        {body.position, target_position,
         collision_map.can_fit_body(target_position) ? 0 : goal_radius, max_nodes_per_search});
  }
  navigation.retry_count =
      navigation.waypoints.empty() ? max_navigation_retries + 1 : navigation.retry_count;
}

NavigationStatus advance_navigation(const StepContext& context, BodyId npc) {
  NavigationState& navigation = context.world.npcs[npc].task.navigation;
  const Body& body = context.world.bodies[npc];
  if (navigation.retry_count > max_navigation_retries) {
    return NavigationStatus::failed;
  }
  while (!navigation.waypoints.empty() &&
         is_within_range(body.position, navigation.waypoints.back(),
                         context.content.rules.npc_speed_per_tick)) {
    navigation.waypoints.pop_back();
    navigation.previous_distance.reset();
  }

  if (!navigation.waypoints.empty()) {
    if (!begin_path_segment(context, npc)) {
      ++navigation.retry_count;
      queue_path_search(context, npc);
    }
    return NavigationStatus::in_progress;
  }
  if (const auto exit = std::exchange(navigation.exit, std::nullopt)) {
    teleport_body(context, npc, exit->destination);
    set_body_movement(context, npc, {body.movement.heading});
    queue_path_search(context, npc);
    return NavigationStatus::in_progress;
  }
  update_doors_on_path(context, npc, body.position);
  return NavigationStatus::arrived;
}

std::optional<MapExit> find_next_map_exit(const Content& content, Location origin, MapId goal) {
  std::vector<MapExit> exits = content.maps[origin.map].exits;
  std::ranges::sort(exits, {}, [&](const MapExit& exit) {
    return std::pair{
        compute_distance_squared(content.entities[exit.entity].position, origin.position),
        exit.entity};
  });

  // Each breadth-first search entry pairs a map with the first exit on the route to that map.
  std::set<MapId> visited_maps{origin.map};
  std::deque<std::pair<MapId, const MapExit*>> frontier;
  for (const MapExit& exit : exits) {
    frontier.emplace_back(exit.destination.map, &exit);
  }
  for (; !frontier.empty(); frontier.pop_front()) {
    const auto [map, first_exit] = frontier.front();
    if (map == goal) {
      return *first_exit;
    }
    for (const MapExit& exit :
         visited_maps.insert(map).second ? content.maps[map].exits : std::span<const MapExit>{}) {
      frontier.emplace_back(exit.destination.map, first_exit);
    }
  }
  return std::nullopt;
}

}  // namespace hearsay::sim
