#include "server/sim/initialization.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/resets.h"
#include "server/sim/entities/state.h"
#include "server/sim/routines/doors.h"
#include "server/sim/routines/npcs.h"
#include "server/sim/step.h"
#include "shared/core/binary_serializer.h"

namespace hearsay::sim {
namespace {

void index_claims(const Content& content, World& world) {
  world.action_point_claims.resize(content.entities.size());
  for (BodyId id{}; world.npcs.has_id(id); id = increment_id(id)) {
    const Task& task = world.npcs[id].task;
    if (task.claimed_point) {
      world.action_point_claims[*task.claimed_point] = id;
    }
    if (const auto mount =
            task.is_at_point() ? content.entities[task.claimed_point.value()].body : std::nullopt) {
      world.mounts_by_rider[id] = *mount;
    }
  }
}

void index_entities(const Content& content, World& world) {
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content.entities[id];
    const Body* body = entity.body ? &world.bodies[*entity.body] : nullptr;
    const Location location = body != nullptr ? Location{body->map, body->position}
                                              : Location{entity.map, entity.position};
    world.locations.push_back(location);

    if (entity.carryable) {
      index_object(content, world, id);
    } else if (entity.entity_class->role == EntityRole::usable) {
      world.usable_entity_grids[location.map].add(id, location.position);
    } else if (entity.entity_class->role == EntityRole::zone) {
      world.zone_grids[entity.map].add(id, entity.area);
    }
    if (entity.barrier && !is_open(entity, get_shared_entity_state(world, entity))) {
      world.collision_maps[entity.map].set_barrier(*entity.barrier, true);
      world.npc_collision_maps[entity.map].set_barrier(
          *entity.barrier, blocks_npcs(entity, get_shared_entity_state(world, entity)));
    }
  }

  restore_reset_timers(content, world, AccountId::world, world.saved_world.entity_states);
  for (const auto& [account, player] : world.players) {
    restore_reset_timers(content, world, account, player.character.entity_states);
  }
}

}  // namespace

World build_indexes(const Content& content, WorldState state) {
  World world{std::move(state)};
  for (const Map& map : content.maps) {
    world.body_grids.emplace_back(map.static_collision.solid);
    world.usable_entity_grids.emplace_back(map.static_collision.solid);
    world.zone_grids.emplace_back(map.static_collision.solid);
    world.collision_maps.emplace_back(map.static_collision, content.rules.body_radius);
    world.npc_collision_maps.push_back(world.collision_maps.back());
  }

  for (BodyId id{}; world.bodies.has_id(id); id = increment_id(id)) {
    const Body& body = world.bodies[id];
    if (world.npcs.has_id(id) || body.owner != AccountId::world) {
      world.body_grids[body.map].add(id, body.position);
    } else {
      world.free_body_ids.insert(id);
    }
    if (body.owner != AccountId::world && body.status.is_down()) {
      world.downed_bodies.insert(id);
    }
    if (const auto wake_tick = world.npcs.has_id(id) ? world.npcs[id].wake_tick : std::nullopt) {
      world.npc_wake_schedule.emplace(*wake_tick, id);
    }
  }

  index_claims(content, world);
  index_entities(content, world);
  return world;
}

namespace {

bool is_npc_state_valid(const Content& content, const NpcState& npc) {
  const Task& task = npc.task;
  const auto is_valid_frame = [&](const TreeFrame& frame) {
    return content.routine_nodes.has_id(frame.node) &&
           frame.child_index <= content.routine_nodes[frame.node].children.size();
  };
  return (task.claimed_point ? content.entities.has_id(*task.claimed_point) &&
                                   content.entities[*task.claimed_point].action_point
                             : !task.is_at_point()) &&
         (!task.opened_door || content.entities.has_id(*task.opened_door)) &&
         content.maps.has_id(task.navigation.goal.map) &&
         (npc.behaviour_tree.routine.empty() ||
          content.routines.contains(npc.behaviour_tree.routine)) &&
         std::ranges::all_of(npc.behaviour_tree.stack, is_valid_frame);
}

bool is_player_state_valid(const Content& content, const WorldState& state, AccountId account,
                           const Player& player) {
  const auto& conversation = player.conversation;
  const auto& saved_conversation = player.character.character_state.conversation;
  const auto is_valid_entity = [&](EntityId id) { return content.entities.has_id(id); };
  return player.get_account_id() == account && account != AccountId::world &&
         state.bodies.has_id(player.body) && state.bodies[player.body].owner == account &&
         (!player.prompt.displayed_interaction ||
          is_valid_entity(player.prompt.displayed_interaction->entity)) &&
         std::ranges::all_of(player.zones, is_valid_entity) &&
         std::ranges::all_of(
             player.party_state.companions,
             [&](const Companion& companion) { return state.bodies.has_id(companion.body); }) &&
         (!player.carried_object || (is_valid_entity(*player.carried_object) &&
                                     content.entities[*player.carried_object].carryable)) &&
         conversation.has_value() == saved_conversation.has_value() &&
         (!conversation || (content.entities.has_id(conversation->partner) &&
                            content.program.scripts.contains(saved_conversation->key.script)));
}

}  // namespace

WorldState create_initial_state(const Content& content, SavedWorld saved_world) {
  WorldState state{.saved_world = std::move(saved_world)};
  for (const Npc& npc : content.npcs) {
    const EntityDefinition& entity = content.entities[npc.entity];
    state.bodies.push_back({entity.map, entity.position, {npc.facing}});
    state.npcs.push_back(create_initial_npc_state(content, state.saved_world, npc));
    if (state.saved_world.event_lists.contains({EventListKey::Kind::witnessed, entity.name})) {
      state.npcs.back().next_gossip_tick = Ticks{};
      state.gossip_queue.push_back(entity.body.value());
    }
  }

  Bytes layout_bytes =
      binary::encode(std::pair{content.rules.player_speed_per_tick, content.rules.body_radius});
  for (const Map& map : content.maps) {
    state.map_names.push_back({map.name, map.origin});
    binary::write(layout_bytes, std::pair{map.name, map.client_map_hash});
  }
  state.layout_hash = compute_stable_hash(to_string_view(layout_bytes));
  return state;
}

World create_world(const Content& content, SavedWorld saved_world) {
  return build_indexes(content, create_initial_state(content, std::move(saved_world)));
}

std::optional<World> restore_world(const Content& content, WorldState state) {
  const auto has_valid_map = [&](const auto& element) { return content.maps.has_id(element.map); };
  const auto is_valid_player_entry = [&](const auto& entry) {
    return is_player_state_valid(content, state, entry.first, entry.second);
  };

  const auto is_valid_npc = [&](BodyId id) { return content.npcs.has_id(id); };
  if (!std::ranges::all_of(state.npcs, std::bind_front(is_npc_state_valid, std::cref(content))) ||
      !std::ranges::all_of(state.routine_queue, is_valid_npc) ||
      !std::ranges::all_of(state.path_search_queue, is_valid_npc) ||
      !std::ranges::all_of(state.gossip_queue, is_valid_npc) || state.now < Ticks{} ||
      state.map_names.size() != content.maps.size() || state.npcs.size() != content.npcs.size() ||
      state.bodies.size() < state.npcs.size() ||
      !std::ranges::all_of(state.bodies, has_valid_map) ||
      !std::ranges::all_of(state.barrier_changes, has_valid_map) ||
      !std::ranges::all_of(state.players, is_valid_player_entry) ||
      (!state.combat_states.empty() && !content.npcs.has_id(state.combat_states.rbegin()->first))) {
    return std::nullopt;
  }
  return build_indexes(content, std::move(state));
}

}  // namespace hearsay::sim
