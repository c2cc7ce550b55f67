#include "server/sim/routines/tasks.h"

#include <algorithm>

#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_following.h"
#include "server/sim/routines/action_points.h"
#include "server/sim/routines/navigation.h"

namespace hearsay::sim {
namespace {

using Phase = Task::Phase;

constexpr Millimetres min_npc_spacing = metre / 2;

bool is_point_command(const NpcCommand& command) {
  return command.kind <= NpcCommand::Kind::use_listed;
}

void fail_task(const StepContext& context, BodyId npc) {
  stop_walking(context, npc);
  context.world.npcs[npc].task.has_failed = true;
}

// Returns a target in a random direction, or towards the home position if `npc` is outside its
// `roam` range. The distance is reduced until the path is unobstructed.
Point choose_wander_target(const StepContext& context, BodyId npc) {
  const EntityDefinition& entity = context.get_npc_entity(npc);
  const Body& body = context.world.bodies[npc];
  const bool is_outside_roam_range =
      body.map == entity.map &&
      !is_within_range(body.position, entity.position, entity.properties.get_number("roam"));
  const Heading heading =
      is_outside_roam_range
          ? compute_heading(body.position, entity.position)
          : rotate_heading(Heading::east,
                           context.world.npcs[npc].random.generate_below(heading_count));

  const Millimetres max_distance =
      std::min(context.content.rules.npc_speed_per_tick * entity.properties.get_number("stroll"),
               64 * metre);
  for (Millimetres distance = max_distance; distance > metre / 8; distance /= 2) {
    if (const Point end_position = body.position + compute_offset(heading, distance);
        context.world.collision_maps[body.map].can_walk_straight(body.position, end_position)) {
      return end_position;
    }
  }
  return body.position;
}

void walk_to_entity(const StepContext& context, BodyId npc, const std::string& name) {
  const auto id = find_by_name(context.content.entities, name);
  if (!id) {
    fail_task(context, npc);
    return;
  }
  const EntityDefinition& npc_entity = context.get_npc_entity(npc);
  begin_navigation(context, npc,
                   name == npc_entity.name ? Location{npc_entity.map, npc_entity.position}
                                           : context.get_location(*id),
                   2 * metre);
}

void begin_animation(const StepContext& context, BodyId npc, const std::string& name) {
  Task& task = context.world.npcs[npc].task;
  const auto animation = find_by_name(context.content.animations, name);
  task.has_failed = !animation;
  if (animation) {
    get_mutable_body_status(context, npc).animation_state = {AnimationState::Phase::once,
                                                             *animation, context.world.now};
    task.phase = Phase::animating;
    task.end_tick = context.world.now + context.content.animations[*animation].duration;
  }
}

void begin_npc_command(const StepContext& context, BodyId npc, const NpcCommand& command) {
  Task& task = context.world.npcs[npc].task;
  if (is_point_command(command)) {
    const auto point = select_free_point(context, npc, command);
    task.has_failed = !point;
    if (point) {
      begin_navigation(context, npc, context.get_location(*point), point_snap_distance);
      claim_point(context, npc, *point);
    }
  } else if (command.kind == NpcCommand::Kind::walk_to) {
    walk_to_entity(context, npc, command.name);
  } else if (command.kind == NpcCommand::Kind::walk_to_next_stop) {
    const auto& patrol_stops = context.get_npc_entity(npc).properties.get_strings("points");
    walk_to_entity(
        context, npc,
        patrol_stops.empty() ? "" : patrol_stops[task.visited_stop_count++ % patrol_stops.size()]);
  } else if (command.kind == NpcCommand::Kind::wander) {
    begin_navigation(context, npc,
                     {context.world.bodies[npc].map, choose_wander_target(context, npc)}, metre);
  } else if (command.kind == NpcCommand::Kind::animate) {
    begin_animation(context, npc, command.name);
  }
}

// Starts `task.command`. If the command requires another point and none is free, `npc` stays at its
// current point.
void start_pending_command(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  const NpcCommand command = std::exchange(task.command, std::nullopt).value();
  task.has_failed = false;
  if (!task.is_at_point()) {
    stop_walking(context, npc);
    begin_npc_command(context, npc, command);
  } else if (command.kind == NpcCommand::Kind::leave_immediately) {
    release_point(context, npc, PointEvent::left);
  } else if (!is_command_satisfied(context, npc, command)) {
    task.has_failed = is_point_command(command) && !select_free_point(context, npc, command);
    if (!task.has_failed) {
      task.command = command;
      begin_leaving_point(context, npc);
    }
  }
}

// Returns the nearest position that no other stationary NPC occupies. Returns nullopt if no such
// NPC overlaps `npc`, or if the search finds no free position.
std::optional<Point> find_unoccupied_position(const StepContext& context, BodyId npc) {
  const Body& body = context.world.bodies[npc];
  std::vector<Point> occupied_positions;
  context.world.body_grids[body.map].for_each_near(body.position, 3 * metre, [&](BodyId id) {
    const Body& other = context.world.bodies[id];
    if (id != npc && context.world.npcs.has_id(id) && other.movement.speed_per_tick == 0 &&
        !context.world.mounts_by_rider.contains(id) &&
        is_within_range(other.position, body.position, 3 * metre)) {
      occupied_positions.push_back(other.position);
    }
  });

  const auto is_clear = [&](Point position, Millimetres clearance) {
    return std::ranges::none_of(occupied_positions, [&](Point other) {
      return is_within_range(position, other, clearance);
    });
  };
  if (is_clear(body.position, min_npc_spacing)) {
    return std::nullopt;
  }
  return find_nearest_point(body.position, 2 * metre, [&](Point position) {
    return is_clear(position, min_npc_spacing + context.content.rules.npc_speed_per_tick) &&
           context.world.collision_maps[body.map].can_walk_straight(body.position, position);
  });
}

void handle_arrival(const StepContext& context, BodyId npc) {
  constexpr int max_detours = 4;
  Task& task = context.world.npcs[npc].task;
  const Body& body = context.world.bodies[npc];

  // The claimed point may be a mount that has moved since the navigation started.
  std::optional<Location> next_goal;
  if (!task.claimed_point) {
    next_goal = find_unoccupied_position(context, npc).transform([&](Point position) {
      return Location{body.map, position};
    });
  } else if (const Location point_location = context.get_location(*task.claimed_point);
             point_location.map != body.map ||
             !is_within_range(point_location.position, body.position,
                              point_snap_distance + context.content.rules.npc_speed_per_tick)) {
    next_goal = point_location;
  }

  if (const int detour_count = task.navigation.detour_count + 1;
      next_goal && detour_count <= max_detours) {
    begin_navigation(context, npc, *next_goal, point_snap_distance);
    task.navigation.detour_count = detour_count;
  } else if (task.claimed_point && next_goal) {
    fail_task(context, npc);
  } else if (task.claimed_point) {
    enter_point(context, npc);
  } else {
    stop_walking(context, npc);
  }
}

void end_animation(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  if (task.phase == Phase::entering) {
    begin_point_loop(context, npc);
  } else if (task.phase == Phase::leaving) {
    release_point(context, npc, PointEvent::left);
  } else if (task.phase == Phase::animating) {
    get_mutable_body_status(context, npc).animation_state.reset();
    task.phase = Phase::idle;
  }
}

}  // namespace

void advance_task(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  if (task.end_tick <= context.world.now) {
    end_animation(context, npc);
  }

  const bool is_animating = task.phase == Phase::entering || task.phase >= Phase::leaving;
  if (task.command &&
      (!is_animating ||
       (task.is_at_point() && task.command->kind == NpcCommand::Kind::leave_immediately))) {
    start_pending_command(context, npc);
  }

  if (task.phase == Phase::walking && task.end_tick <= context.world.now &&
      !task.navigation.is_search_pending) {
    if (const NavigationStatus status = advance_navigation(context, npc);
        status != NavigationStatus::in_progress) {
      status == NavigationStatus::arrived ? handle_arrival(context, npc) : fail_task(context, npc);
    }
  }
}

void stop_walking(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  if (task.phase == Phase::walking) {
    task.phase = Phase::idle;
    task.end_tick = context.world.now;
    task.navigation = {};
    stop_body(context, npc);
    release_point(context, npc, PointEvent::interrupted);
  }
}

void abort_task(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  stop_walking(context, npc);
  release_point(context, npc, PointEvent::interrupted);
  end_animation(context, npc);
  task.command.reset();
  task.end_tick = context.world.now;
}

std::string get_activity_name(const Task& task) {
  if (task.phase == Phase::idle) {
    return task.has_failed ? "failed" : "idle";
  }
  if (task.phase == Phase::walking) {
    return task.claimed_point ? "reaching" : "walking";
  }
  return std::array{"using", "using", "leaving", "animating"}.at(
      std::to_underlying(task.phase) - std::to_underlying(Phase::entering));
}

}  // namespace hearsay::sim
