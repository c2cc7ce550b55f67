#include "server/sim/carrying/objects.h"

#include "server/sim/carrying/location_repair.h"
#include "server/sim/entities/replication.h"
#include "server/sim/entities/state.h"
#include "server/sim/interaction/prompt.h"

namespace hearsay::sim {
namespace {

void unindex_object(const StepContext& context, EntityId object,
                    const ObjectLocation& object_location) {
  const Location location = context.world.locations[object];
  if (object_location.kind == ObjectLocation::Kind::loose) {
    context.world.usable_entity_grids[location.map].remove(object, location.position);
  } else if (const auto slot = find_by_name(context.content.entities, object_location.slot)) {
    context.world.slot_contents.erase(*slot);
  } else if (Player* carrier = context.find_player(object_location.carrier)) {
    carrier->carried_object.reset();
  }
}

}  // namespace

const ObjectType& get_object_type(const Content& content, EntityId object) {
  return content.object_types.at(content.entities[object].carryable->type);
}

std::optional<EntityId> find_object_in_slot(const World& world, EntityId slot) {
  const auto it = world.slot_contents.find(slot);
  return it == world.slot_contents.end() ? std::nullopt : std::optional{it->second};
}

ObjectLocation get_initial_object_location(const Content& content, EntityId object) {
  const EntityDefinition& entity = content.entities[object];
  if (entity.carryable->parent_object) {
    return {};
  }
  const auto slot = entity.carryable->initial_slot;
  return slot ? make_slot_location(content, *slot)
              : make_loose_location(content, {entity.map, entity.position});
}

ObjectLocation get_object_location(const Content& content, const WorldState& world,
                                   EntityId object) {
  const auto& object_location = get_shared_entity_state(world, content.entities[object]).location;
  return object_location ? *object_location : get_initial_object_location(content, object);
}

ObjectLocation make_loose_location(const Content& content, Location location) {
  const Map& map = content.maps[location.map];
  return {ObjectLocation::Kind::loose, map.name, location.position + map.origin};
}

ObjectLocation make_slot_location(const Content& content, EntityId slot) {
  const EntityDefinition& entity = content.entities[slot];
  ObjectLocation object_location = make_loose_location(content, {entity.map, entity.position});
  object_location.kind = ObjectLocation::Kind::slotted;
  object_location.slot = entity.name;
  return object_location;
}

ObjectLocation make_carried_location(const StepContext& context, const Player& player) {
  ObjectLocation object_location =
      make_loose_location(context.content, context.get_location(player));
  object_location.kind = ObjectLocation::Kind::carried;
  object_location.carrier = player.get_account_id();
  return object_location;
}

void set_object_location(const StepContext& context, EntityId object,
                         const ObjectLocation& object_location) {
  const auto slot = find_by_name(context.content.entities, object_location.slot);
  if (const auto occupant = slot ? find_object_in_slot(context.world, *slot) : std::nullopt;
      occupant && occupant != object) {
    set_object_location(context, *occupant,
                        find_drop_location(context.content, *occupant, object_location));
  }

  const ObjectLocation old_object_location =
      get_object_location(context.content, context.world, object);
  const Location old_location = context.world.locations[object];
  unindex_object(context, object, old_object_location);

  EntityState state = get_shared_entity_state(context.world, context.content.entities[object]);
  state.location = object_location;
  store_entity_state(context, nullptr, object, state);
  index_object(context.content, context.world, object);

  // Clients draw a carried object over its carrier and ignore the recorded drop position, so a
  // change of only that position is not replicated.
  const bool has_left_map = old_location.map != context.world.locations[object].map;
  if (!has_left_map && object_location.kind == ObjectLocation::Kind::carried &&
      object_location.carrier == old_object_location.carrier) {
    return;
  }
  if (has_left_map) {
    replicate_entity_on_map(context, old_location.map, object);
  }
  invalidate_prompts_near(context, old_location);
  replicate_entity(context, nullptr, object);
  for (const AccountId carrier : {old_object_location.carrier, object_location.carrier}) {
    context.world.stale_prompts.insert(carrier);
  }
}

void index_object(const Content& content, World& world, EntityId object) {
  const ObjectLocation object_location = get_object_location(content, world, object);
  const auto map = find_by_name(content.maps, object_location.map);
  if (!map) {
    return;
  }
  const Location location =
      world.locations[object] = {*map, object_location.position - content.maps[*map].origin};

  if (object_location.kind == ObjectLocation::Kind::loose) {
    world.usable_entity_grids[location.map].add(object, location.position);
  } else if (const auto slot = find_by_name(content.entities, object_location.slot)) {
    world.slot_contents[*slot] = object;
  } else if (const auto carrier = world.players.find(object_location.carrier);
             carrier != world.players.end()) {
    carrier->second.carried_object = object;
  }
}

}  // namespace hearsay::sim
