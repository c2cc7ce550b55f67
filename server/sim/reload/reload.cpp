#include "server/sim/reload/reload.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/sim/carrying/location_repair.h"
#include "server/sim/initialization.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/party/party.h"
#include "server/sim/party/party_bodies.h"
#include "server/sim/players/autosave.h"
#include "server/sim/players/lifecycle.h"
#include "server/sim/quests/journal.h"
#include "server/sim/reload/record_migration.h"

namespace hearsay::sim {
namespace {

// Migrates the NPCs from `old_state` to `new_state`. Every action point claim is released, and
// every routine restarts from its root. An NPC that has a routine and an unchanged home position
// keeps its current position, if that position is still valid.
void migrate_npcs(const Content& content, const WorldState& old_state, WorldState& new_state) {
  for (BodyId id{}; new_state.npcs.has_id(id); id = increment_id(id)) {
    NpcState& npc = new_state.npcs[id];
    const auto old_id = find_by_name(old_state.npcs, npc.name);
    if (!npc.wake_tick) {
      continue;
    }

    *npc.wake_tick += old_state.now;
    if (!old_id || old_state.npcs[*old_id].home != npc.home) {
      continue;
    }

    const Task& task = old_state.npcs[*old_id].task;
    const Body& body = old_state.bodies[*old_id];
    const auto map = find_by_name(content.maps, old_state.map_names[body.map].name);
    if (!map || old_state.map_names[body.map] != new_state.map_names[*map] ||
        (*map != new_state.bodies[id].map &&
         !content.entities[content.npcs[id].entity].can_change_maps)) {
      continue;
    }

    const CollisionMap collision_map{content.maps[*map].static_collision,
                                     content.rules.body_radius};
    const Point position = task.is_at_point() && !collision_map.can_fit_body(body.position)
                               ? task.approach_position
                               : body.position;
    if (collision_map.can_fit_body(position)) {
      npc.random = old_state.npcs[*old_id].random;
      new_state.bodies[id] = {*map, position, {body.movement.heading}};
    }
  }
}

void migrate_player(const StepContext& context, const WorldState& old_state, Player player,
                    WorldState& new_state) {
  const Body& old_body = old_state.bodies[player.body];
  CharacterState& character_state = player.character.character_state;
  character_state.map = old_state.map_names[old_body.map].name;
  character_state.position = old_body.position + old_state.map_names[old_body.map].origin;
  migrate_records(context.content, player.character, context.output.changes);

  // Player bodies are stored after the NPC bodies.
  player.body = static_cast<BodyId>(std::to_underlying(player.body) - old_state.npcs.size() +
                                    new_state.npcs.size());
  Body& body = new_state.bodies[player.body] =
      create_player_body(context.content, player.character);
  body.movement = {old_body.movement.heading, old_body.movement.speed_per_tick};

  player.conversation.reset();
  player.carried_object.reset();
  player.panel.reset();
  player.party_state = {select_effective_leader(context.content, player)};
  index_open_quests(player);
  if (old_state.layout_hash != new_state.layout_hash) {
    player.prompt.replaced_interactions.clear();
  }
  new_state.players[player.get_account_id()] = std::move(player);
}

}  // namespace

void reload_world(const StepContext& context) {
  WorldState old_state = std::move(context.world);
  migrate_records(context.content, old_state.saved_world, context.output.changes);

  WorldState new_state = create_initial_state(context.content, std::move(old_state.saved_world));
  new_state.now = old_state.now;
  new_state.bodies.resize(old_state.bodies.size() - old_state.npcs.size() + new_state.npcs.size());
  migrate_npcs(context.content, old_state, new_state);
  for (auto& [account, player] : old_state.players) {
    migrate_player(context, old_state, std::move(player), new_state);
  }
  new_state.barrier_changes = old_state.layout_hash == new_state.layout_hash
                                  ? std::move(old_state.barrier_changes)
                                  : std::vector<BarrierChange>{};
  repair_object_locations(context.content, new_state, context.output.changes);
  context.world = build_indexes(context.content, std::move(new_state));

  for (auto& [account, player] : context.world.players) {
    // The client's prediction may depend on walls that no longer exist.
    if (old_state.layout_hash != context.world.layout_hash) {
      wait_for_map_load(context, player);
    }
    spawn_party(context, player);
    send_map_entry(context, player);
    restore_player_ui(context, player);
    save_character_state(context, player);
  }
}

}  // namespace hearsay::sim
