#include "server/sim/routines/action_points.h"

#include "server/sim/movement/bodies.h"
#include "server/sim/scripting/extension.h"

namespace hearsay::sim {
namespace {

// Returns whether `npc` may claim `point`. A mount cannot claim another mount, because the two
// could deadlock.
bool can_claim_point(const StepContext& context, BodyId npc, EntityId point) {
  const EntityDefinition& entity = context.content.entities[point];
  return entity.action_point && !context.world.action_point_claims[point] &&
         !(entity.body && context.get_npc_entity(npc).action_point);
}

// Returns the first free point in `points`, searching cyclically from a random index.
std::optional<EntityId> select_random_free_point(const StepContext& context, BodyId npc,
                                                 std::span<const EntityId> points) {
  const std::size_t start_index =
      points.empty() ? 0 : context.world.npcs[npc].random.generate_below(points.size());
  for (std::size_t offset = 0; offset < points.size(); ++offset) {
    if (const EntityId point = points[(start_index + offset) % points.size()];
        !context.world.action_point_claims[point] && can_claim_point(context, npc, point)) {
      return point;
    }
  }
  return std::nullopt;
}

std::span<const EntityId> get_points_in_cell(const StepContext& context, BodyId npc,
                                             const std::string& type) {
  const Body& body = context.world.bodies[npc];
  const auto& points = find_cell(context.content.maps[body.map], body.position).action_points;
  const auto it = points.find(type);
  return it == points.end() ? std::span<const EntityId>{} : it->second;
}

void emit_point_event(const StepContext& context, BodyId npc, EntityId point, PointEvent event) {
  if (const auto on_point_event = context.content.entities[point].entity_class->on_point_event) {
    on_point_event(context, point, npc, event);
  }
  if (!get_extension().listeners.empty()) {
    enqueue_listener_event(
        context, {.type = get_extension().event_names.point_events.at(std::to_underlying(event)),
                  .npc = context.get_npc_entity(npc).name,
                  .location_name = context.content.entities[point].name});
  }
}

void start_point_animation(const StepContext& context, BodyId npc, AnimationState::Phase phase,
                           Task::Phase task_phase) {
  Task& task = context.world.npcs[npc].task;
  const std::string& name =
      context.content.entities[task.claimed_point.value()].action_point->animations.at(
          std::to_underlying(phase));
  const AnimationId animation = find_by_name(context.content.animations, name).value();
  get_mutable_body_status(context, npc).animation_state = {
      phase, animation, context.world.now, task.claimed_point, task.faces_nearby_players};
  task.phase = task_phase;
  task.end_tick = context.world.now + (phase == AnimationState::Phase::looping
                                           ? Ticks{}
                                           : context.content.animations[animation].duration);
}

}  // namespace

bool is_command_satisfied(const StepContext& context, BodyId npc, const NpcCommand& command) {
  const EntityDefinition& point =
      context.content.entities[context.world.npcs[npc].task.claimed_point.value()];
  if (command.kind == NpcCommand::Kind::use_of_type) {
    return command.name == point.action_point->type;
  }
  return command.kind == NpcCommand::Kind::use_named && command.name == point.name;
}

std::optional<EntityId> select_free_point(const StepContext& context, BodyId npc,
                                          const NpcCommand& command) {
  if (command.kind == NpcCommand::Kind::use_of_type) {
    return select_random_free_point(context, npc, get_points_in_cell(context, npc, command.name));
  }

  const std::span<const std::string> names =
      command.kind == NpcCommand::Kind::use_named
          ? std::span{&command.name, 1}
          : context.get_npc_entity(npc).properties.get_strings("points");
  std::vector<EntityId> points;
  for (const std::string& name : names) {
    const auto point = find_by_name(context.content.entities, name);
    if (point && (names.size() == 1 || point != context.world.npcs[npc].task.last_claimed_point) &&
        can_claim_point(context, npc, *point)) {
      points.push_back(*point);
    }
  }
  return select_random_free_point(context, npc, points);
}

void claim_point(const StepContext& context, BodyId npc, EntityId point) {
  Task& task = context.world.npcs[npc].task;
  task.claimed_point = task.last_claimed_point = point;
  context.world.action_point_claims[point] = npc;
  emit_point_event(context, npc, point, PointEvent::assigned);
}

void enter_point(const StepContext& context, BodyId npc) {
  Task& task = context.world.npcs[npc].task;
  const EntityId id = task.claimed_point.value();
  const EntityDefinition& point = context.content.entities[id];
  task.approach_position = context.world.bodies[npc].position;
  set_body_position(context, npc, context.get_location(id).position);
  set_body_movement(context, npc, {get_facing_property(point.properties)});
  if (point.body) {
    context.world.mounts_by_rider[npc] = *point.body;
  }
  start_point_animation(context, npc, AnimationState::Phase::entering, Task::Phase::entering);
  emit_point_event(context, npc, id, PointEvent::use_started);
}

void begin_point_loop(const StepContext& context, BodyId npc) {
  start_point_animation(context, npc, AnimationState::Phase::looping, Task::Phase::looping);
}

void begin_leaving_point(const StepContext& context, BodyId npc) {
  start_point_animation(context, npc, AnimationState::Phase::leaving, Task::Phase::leaving);
  emit_point_event(context, npc, context.world.npcs[npc].task.claimed_point.value(),
                   PointEvent::leave_started);
}

void release_point(const StepContext& context, BodyId npc, PointEvent event) {
  Task& task = context.world.npcs[npc].task;
  const auto point = std::exchange(task.claimed_point, std::nullopt);
  if (!point) {
    return;
  }

  if (task.is_at_point()) {
    if (context.world.mounts_by_rider.erase(npc) == 0) {
      set_body_position(context, npc, task.approach_position);
    }
    set_body_movement(context, npc, {context.world.bodies[npc].movement.heading});
    get_mutable_body_status(context, npc).animation_state.reset();
    task.phase = Task::Phase::idle;
  }
  context.world.action_point_claims[*point].reset();
  emit_point_event(context, npc, *point, event);
}

bool is_waiting_for_rider(const StepContext& context, BodyId mount) {
  const auto rider = context.world.action_point_claims[context.content.npcs[mount].entity];
  return rider && (context.world.npcs[*rider].task.phase != Task::Phase::looping ||
                   context.world.npcs[*rider].conversation_count > 0);
}

void move_riders_with_mounts(const StepContext& context) {
  for (const auto& [rider, mount] : context.world.mounts_by_rider) {
    const Body& rider_body = context.world.bodies[rider];
    const Body& mount_body = context.world.bodies[mount];
    const MovementState movement{mount_body.movement.heading, mount_body.movement.speed_per_tick,
                                 rider_body.movement.is_talking};
    if (rider_body.map != mount_body.map || rider_body.position != mount_body.position ||
        rider_body.movement != movement) {
      teleport_body(context, rider, {mount_body.map, mount_body.position});
      set_body_movement(context, rider, movement);
    }
  }
}

}  // namespace hearsay::sim
