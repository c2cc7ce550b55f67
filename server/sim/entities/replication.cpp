#include "server/sim/entities/replication.h"

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/interaction/prompt.h"
#include "server/sim/movement/barriers.h"
#include "server/sim/routines/doors.h"

namespace hearsay::sim {
namespace {

EntityView build_entity_view(const StepContext& context, EntityId id, const EntityState& state,
                             MapId viewed_map) {
  const EntityDefinition& entity = context.content.entities[id];
  EntityView view{entity.name, is_open(entity, state),
                  is_hidden_when_disabled(entity) && !is_enabled(entity, state)};
  if (!entity.carryable) {
    return view;
  }

  const ObjectLocation object_location = get_object_location(context.content, context.world, id);
  if (object_location.kind == ObjectLocation::Kind::absent ||
      context.world.locations[id].map != viewed_map) {
    view.is_removed = true;
    return view;
  }
  if (const Player* carrier = context.find_player(object_location.carrier)) {
    view.carrier = carrier->body;
  }
  view.position = context.world.locations[id].position;
  view.display_name = entity.display_name;
  view.appearance = entity.carryable->appearance;
  return view;
}

}  // namespace

void replicate_entity(const StepContext& context, const Player* player, EntityId id) {
  const EntityDefinition& entity = context.content.entities[id];
  const MapId map = context.world.locations[id].map;

  if (entity.is_shared) {
    if (entity.barrier) {
      const EntityState& state = get_shared_entity_state(context.world, entity);
      set_barrier(context, map, *entity.barrier, !is_open(entity, state));
      context.world.npc_collision_maps[map].set_barrier(*entity.barrier,
                                                        blocks_npcs(entity, state));
    }
    replicate_entity_on_map(context, map, id);
    invalidate_prompts_near(context, {map, context.get_entity_position(id)});
  } else if (context.get_body(*player).map == map) {
    context.send_event(
        *player,
        build_entity_view(context, id, get_entity_state(context.world, *player, entity), map));
    context.world.stale_prompts.insert(player->get_account_id());
  }
}

void replicate_entity_on_map(const StepContext& context, MapId map, EntityId id) {
  const EntityView view = build_entity_view(
      context, id, get_shared_entity_state(context.world, context.content.entities[id]), map);
  for (const auto& [account, player] : context.world.players) {
    if (context.get_body(player).map == map) {
      context.send_event(player, view);
    }
  }
}

void replicate_map_entities(const StepContext& context, const Player& player) {
  const MapId map = context.get_body(player).map;
  const auto send_states = [&](const EntityStates& states, bool are_shared) {
    for (const auto& [name, state] : states) {
      const auto id = find_by_name(context.content.entities, name);
      if (id && context.content.entities[*id].is_shared == are_shared &&
          (context.content.entities[*id].map == map || context.world.locations[*id].map == map)) {
        context.send_event(player, build_entity_view(context, *id, state, map));
      }
    }
  };
  send_states(context.world.saved_world.entity_states, true);
  send_states(player.character.entity_states, false);
}

}  // namespace hearsay::sim
