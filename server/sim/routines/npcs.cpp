#include "server/sim/routines/npcs.h"

#include "server/sim/entities/state.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_budget.h"
#include "server/sim/routines/action_points.h"
#include "server/sim/routines/behaviour_tree.h"
#include "server/sim/routines/navigation.h"
#include "server/sim/routines/tasks.h"

namespace hearsay::sim {
namespace {

constexpr Ticks paused_poll_interval{5};
constexpr Ticks defeated_poll_interval = 2s;

// Returns the maximum number of routines to run per tick. Routines beyond the limit stay in
// `routine_queue` for later ticks.
std::size_t get_max_routines_per_tick(const World& world) {
  return 300 + (world.npcs.size() / 100);
}

void set_wake_timer(World& world, BodyId id, std::optional<Ticks> due_tick) {
  std::optional<Ticks>& wake_tick = world.npcs[id].wake_tick;
  if (wake_tick) {
    world.npc_wake_schedule.erase({*wake_tick, id});
  }
  wake_tick = due_tick.transform([&](Ticks tick) { return std::max(tick, world.now + Ticks{1}); });
  if (wake_tick) {
    world.npc_wake_schedule.emplace(*wake_tick, id);
  }
}

void schedule_next_wake(World& world, BodyId id) {
  const NpcState& npc = world.npcs[id];
  std::optional<Ticks> due_tick =
      npc.behaviour_tree.is_queued ? std::nullopt : get_tree_due_tick(npc);
  if (npc.task.is_busy() && !npc.task.navigation.is_search_pending) {
    due_tick = std::min(due_tick.value_or(Ticks::max()), npc.task.end_tick);
  }
  set_wake_timer(world, id, due_tick);
}

void pause_npc_movement(const StepContext& context, BodyId id) {
  const MovementState movement{context.world.bodies[id].movement.heading, 0,
                               context.world.npcs[id].conversation_count > 0};
  if (movement != context.world.bodies[id].movement) {
    set_body_movement(context, id, movement);
  }
  if (Task& task = context.world.npcs[id].task; task.phase == Task::Phase::walking) {
    task.navigation.previous_distance.reset();
    task.end_tick = context.world.now;
  }
}

// Returns whether NPC `id` can act in this tick. If not, reschedules the NPC's wake timer where
// necessary.
bool check_npc_can_act(const StepContext& context, BodyId id) {
  World& world = context.world;
  const EntityDefinition& entity = context.get_npc_entity(id);
  if (world.combat_states.contains(id)) {
    return false;
  }
  if (context.content.npcs[id].is_hostile &&
      !is_enabled(entity, get_shared_entity_state(world, entity))) {
    set_wake_timer(world, id,
                   world.npcs[id].behaviour_tree.routine.empty()
                       ? std::nullopt
                       : std::optional{world.now + defeated_poll_interval});
    return false;
  }
  if (world.npcs[id].conversation_count > 0 ||
      (entity.action_point && is_waiting_for_rider(context, id))) {
    pause_npc_movement(context, id);
    set_wake_timer(world, id, world.now + paused_poll_interval);
    return false;
  }
  return true;
}

void wake_due_npcs(const StepContext& context) {
  World& world = context.world;
  while (!world.npc_wake_schedule.empty() && world.npc_wake_schedule.begin()->first <= world.now) {
    const BodyId id = world.npc_wake_schedule.begin()->second;
    set_wake_timer(world, id, std::nullopt);
    if (!check_npc_can_act(context, id)) {
      continue;
    }

    advance_task(context, id);
    BehaviourTreeState& tree = world.npcs[id].behaviour_tree;
    if (!tree.is_queued && get_tree_due_tick(world.npcs[id]).value_or(Ticks::max()) <= world.now) {
      tree.is_queued = true;
      world.routine_queue.push_back(id);
    }
    schedule_next_wake(world, id);
  }
}

void run_queued_routines(const StepContext& context) {
  World& world = context.world;
  for (std::size_t remaining_count =
           std::min(world.routine_queue.size(), get_max_routines_per_tick(world));
       remaining_count > 0; --remaining_count) {
    const BodyId id = world.routine_queue.front();
    world.routine_queue.pop_front();
    world.npcs[id].behaviour_tree.is_queued = false;
    if (check_npc_can_act(context, id)) {
      run_behaviour_tree(context, id);
      schedule_next_wake(world, id);
    }
  }
}

void run_queued_searches(const StepContext& context) {
  World& world = context.world;
  while (!world.path_search_queue.empty() && has_search_budget(world, SearchPriority::routine)) {
    const BodyId id = world.path_search_queue.front();
    world.path_search_queue.pop_front();
    if (world.npcs[id].task.navigation.is_search_pending) {
      run_navigation_search(context, id);
      wake_npc_next_tick(context, id);
    }
  }
}

}  // namespace

NpcState create_initial_npc_state(const Content& content, const SavedWorld& saved_world,
                                  const Npc& npc) {
  const EntityDefinition& entity = content.entities[npc.entity];
  NpcState state{.random = {compute_stable_hash(entity.name, saved_world.seed)},
                 .name = entity.name,
                 .home = entity.position};
  const auto saved_routine = saved_world.entity_states.contains(entity.name)
                                 ? saved_world.entity_states.at(entity.name).routine
                                 : std::nullopt;
  const bool has_saved_routine =
      saved_routine && (saved_routine == "none" || content.routines.contains(*saved_routine));
  const std::string routine =
      has_saved_routine ? *saved_routine : entity.properties.get_string("routine");
  if (content.routines.contains(routine)) {
    // The start times of wandering NPCs are spread over one full cycle, so that they do not all
    // start to walk in the same tick.
    const Ticks start_delay_range =
        routine == "wander"
            ? entity.properties.get_duration("stay") + entity.properties.get_duration("stroll")
            : 1s;
    state.wake_tick = Ticks{state.random.generate_below(start_delay_range.count())};
    state.behaviour_tree = {routine};
  }
  return state;
}

void run_routines(const StepContext& context) {
  renew_search_budget(context.world);
  wake_due_npcs(context);
  run_queued_routines(context);
  run_queued_searches(context);
  move_riders_with_mounts(context);
}

void set_npc_command(const StepContext& context, BodyId npc, NpcCommand command) {
  context.world.npcs[npc].task.command = std::move(command);
  wake_npc_next_tick(context, npc);
}

void switch_routine(const StepContext& context, BodyId npc, const std::string& routine) {
  NpcState& state = context.world.npcs[npc];
  state.behaviour_tree = {.routine = context.content.routines.contains(routine) ? routine : "",
                          .is_queued = state.behaviour_tree.is_queued};
  state.task.faces_nearby_players = true;
  set_npc_command(context, npc, {NpcCommand::Kind::leave});
}

void interrupt_routine(const StepContext& context, BodyId npc) {
  context.world.npcs[npc].behaviour_tree.stack.clear();
  abort_task(context, npc);
}

void wake_npc_next_tick(const StepContext& context, BodyId npc) {
  set_wake_timer(context.world, npc, context.world.now);
}

void begin_npc_conversation(const StepContext& context, BodyId npc) {
  ++context.world.npcs[npc].conversation_count;
  if (const auto mount = context.world.mounts_by_rider.find(npc);
      mount != context.world.mounts_by_rider.end()) {
    pause_npc_movement(context, mount->second);
  }
  pause_npc_movement(context, npc);
}

void end_npc_conversation(const StepContext& context, BodyId npc) {
  if (--context.world.npcs[npc].conversation_count == 0) {
    pause_npc_movement(context, npc);
    wake_npc_next_tick(context, npc);
  }
}

}  // namespace hearsay::sim
