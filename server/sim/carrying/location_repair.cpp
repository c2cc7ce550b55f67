#include "server/sim/carrying/location_repair.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/movement/warping.h"

namespace hearsay::sim {
namespace {

std::optional<ObjectLocation> find_free_object_location(const Content& content,
                                                        const ObjectLocation& location) {
  const auto map = find_by_name(content.maps, location.map);
  if (!map) {
    return std::nullopt;
  }
  return find_free_location(content, {*map, location.position - content.maps[*map].origin})
      .transform(
          [&](Location free_location) { return make_loose_location(content, free_location); });
}

class LocationRepairer {
 public:
  LocationRepairer(const Content& content, WorldState& world, std::vector<RecordChange>& changes)
      : content_{content}, world_{world}, changes_{changes} {}

  // Repairs `object` and, recursively, its parts. A content edit can give a split object different
  // parts, and the parts of an object that is no longer split are absent.
  void repair_with_parts(EntityId object, bool may_be_present) {
    const CarryableDefinition& carryable = *content_.entities[object].carryable;
    const ObjectLocation old_location = get_object_location(content_, world_, object);
    const bool is_split = old_location.kind == ObjectLocation::Kind::absent &&
                          std::ranges::any_of(carryable.parts, [&](EntityId part_id) {
                            return has_saved_location(part_id);
                          });

    ObjectLocation location;
    if (may_be_present && !is_split) {
      location = compute_valid_location(object, old_location);
    }
    if (location != old_location) {
      const std::string& name = content_.entities[object].name;
      world_.saved_world.entity_states[name].location = location;
      changes_.push_back(
          {AccountId::world, TableRow<EntityStates>{name, world_.saved_world.entity_states[name]}});
    }

    for (const EntityId part_id : carryable.parts) {
      repair_with_parts(part_id, may_be_present && is_split);
    }
  }

 private:
  [[nodiscard]] bool has_saved_location(EntityId part_id) const {
    return get_shared_entity_state(world_, content_.entities[part_id]).location.has_value();
  }

  ObjectLocation compute_valid_location(EntityId object, const ObjectLocation& old_location) {
    const EntityDefinition& entity = content_.entities[object];
    if (old_location.kind == ObjectLocation::Kind::carried &&
        world_.players.contains(old_location.carrier) &&
        occupied_carriers_.insert(old_location.carrier).second) {
      return old_location;
    }
    if (old_location.kind == ObjectLocation::Kind::loose &&
        !get_shared_entity_state(world_, entity).location) {
      return old_location;
    }

    const bool returns_to_slot =
        old_location.kind == ObjectLocation::Kind::carried && entity.carryable->returns_to_slot;
    const auto slot = returns_to_slot ? entity.carryable->initial_slot
                                      : find_by_name(content_.entities, old_location.slot);
    if (slot && content_.entities[*slot].entity_class->priority == InteractionPriority::slot &&
        occupied_slots_.insert(*slot).second) {
      return make_slot_location(content_, *slot);
    }
    return find_drop_location(content_, object, old_location);
  }

  const Content& content_;
  WorldState& world_;
  std::vector<RecordChange>& changes_;
  std::set<EntityId> occupied_slots_;
  std::set<AccountId> occupied_carriers_;
};

}  // namespace

ObjectLocation find_drop_location(const Content& content, EntityId object,
                                  const ObjectLocation& location) {
  const EntityDefinition& entity = content.entities[object];
  const ObjectLocation initial_location =
      make_loose_location(content, {entity.map, entity.position});
  const auto nearby_location = find_free_object_location(content, location);
  return nearby_location
             ? *nearby_location
             : find_free_object_location(content, initial_location).value_or(initial_location);
}

void repair_object_locations(const Content& content, WorldState& world,
                             std::vector<RecordChange>& changes) {
  LocationRepairer repairer{content, world, changes};
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    if (const auto& carryable = content.entities[id].carryable;
        carryable && !carryable->parent_object) {
      repairer.repair_with_parts(id, true);
    }
  }
}

}  // namespace hearsay::sim
