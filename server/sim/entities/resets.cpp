#include "server/sim/entities/resets.h"

#include <algorithm>
#include <optional>
#include <string>

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/replication.h"
#include "server/sim/entities/state.h"
#include "server/sim/movement/bodies.h"

namespace hearsay::sim {
namespace {

// The retry delay for the reset of an occupied puzzle. An immediate reset could trap a player.
constexpr Ticks occupied_puzzle_delay = 5s;

void schedule_entity_reset(const StepContext& context, Player* player, EntityId id, Ticks delay) {
  if (delay == Ticks{}) {
    return;
  }
  const EntityDefinition& entity = context.content.entities[id];
  EntityState state = player != nullptr ? get_entity_state(context.world, *player, entity)
                                        : get_shared_entity_state(context.world, entity);
  state.reset_tick = context.world.saved_world.clock.now + delay;
  store_entity_state(context, player, id, state);
}

bool is_puzzle(const EntityDefinition& entity) {
  return entity.entity_class->name == "puzzle";
}

bool is_zone_occupied(const StepContext& context, const EntityDefinition& zone) {
  const Point size = zone.area.max_corner - zone.area.min_corner;
  return std::ranges::any_of(
      find_players_near(context, {zone.map, zone.position}, std::max(size.x, size.y)),
      [&](const Player* player) { return is_in_zone(zone, context.get_body(*player).position); });
}

void reset_entity_state(const StepContext& context, Player* player, EntityId id) {
  const EntityDefinition& entity = context.content.entities[id];
  if (entity.is_shared && get_shared_entity_state(context.world, entity) == EntityState{}) {
    return;
  }
  if (entity.carryable) {
    set_object_location(context, id, get_initial_object_location(context.content, id));
  }
  store_entity_state(context, player, id, {});
  replicate_entity(context, player, id);
}

void reset_with_parts(const StepContext& context, EntityId object) {
  reset_entity_state(context, nullptr, object);
  for (const EntityId part_id : context.content.entities[object].carryable->parts) {
    reset_with_parts(context, part_id);
  }
}

void reset_puzzle(const StepContext& context, EntityId puzzle) {
  const auto& entities = context.content.entities;
  for (EntityId id{}; entities.has_id(id); id = increment_id(id)) {
    if (entities[id].puzzle == puzzle && entities[id].is_shared) {
      reset_entity(context, nullptr, id);
    }
  }

  for (const std::string& variable : entities[puzzle].properties.get_strings("variables")) {
    if (context.world.saved_world.variables.erase(variable) > 0) {
      context.output.changes.push_back({AccountId::world, RowDeletion<Variables>{variable}});
    }
  }
}

}  // namespace

void start_reset_timers(const StepContext& context, Player* player, EntityId id) {
  const EntityProperties& properties = context.content.entities[id].properties;
  schedule_entity_reset(
      context, player, id,
      properties.get_duration(properties.get_flag("hostile") ? "respawn" : "reset"));
  start_puzzle_timer(context, id);
}

void start_puzzle_timer(const StepContext& context, EntityId puzzle_member) {
  if (const auto puzzle = context.content.entities[puzzle_member].puzzle) {
    schedule_entity_reset(context, nullptr, *puzzle,
                          context.content.entities[*puzzle].properties.get_duration("reset"));
  }
}

void restore_reset_timers(const Content& content, World& world, AccountId owner,
                          const EntityStates& states) {
  for (const auto& [name, state] : states) {
    const auto id = state.reset_tick ? find_by_name(content.entities, name) : std::nullopt;
    if (id && content.entities[*id].is_shared == (owner == AccountId::world)) {
      world.reset_timers.set({owner, *id}, state.reset_tick);
    }
  }
}

void reset_due_entities(const StepContext& context) {
  while (const auto due_timer =
             context.world.reset_timers.pop_due(context.world.saved_world.clock.now)) {
    const auto [owner, id] = *due_timer;
    const EntityDefinition& entity = context.content.entities[id];
    Player* player = context.find_player(owner);

    if (is_puzzle(entity) && is_zone_occupied(context, entity)) {
      schedule_entity_reset(context, nullptr, id, occupied_puzzle_delay);
    } else if (entity.is_shared || player != nullptr) {
      reset_entity(context, player, id);
    }
  }
}

void reset_entity(const StepContext& context, Player* player, EntityId id) {
  const auto& entities = context.content.entities;
  if (entities[id].carryable) {
    while (const auto parent_object = entities[id].carryable->parent_object) {
      id = *parent_object;
    }
    reset_with_parts(context, id);
    return;
  }

  if (const auto slot_object = find_object_in_slot(context.world, id)) {
    reset_entity(context, nullptr, *slot_object);
  }
  if (const auto initial_object =
          find_by_name(entities, make_child_object_name(entities[id].name, 1))) {
    reset_entity(context, nullptr, *initial_object);
  }
  if (is_puzzle(entities[id])) {
    reset_puzzle(context, id);
  }
  reset_entity_state(context, player, id);
}

void reset_map(const StepContext& context, MapId map) {
  const auto& entities = context.content.entities;
  for (EntityId id{}; entities.has_id(id); id = increment_id(id)) {
    if (entities[id].map == map && entities[id].is_shared) {
      reset_entity(context, nullptr, id);
    }
  }
}

}  // namespace hearsay::sim
