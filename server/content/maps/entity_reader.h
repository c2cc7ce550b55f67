#pragma once

// Converts the objects on a Tiled map to entities. An object's class selects the entity class, its
// name identifies the entity, and its custom properties are the entity's settings.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/content/maps/tiled/map.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::content {

// An entity definition and the source location of its object in the map file.
struct LocatedEntity {
  EntityDefinition entity;
  SourceLocation position;
};

// The entities of one map. The keys of `indexes` point into the `tiled::Map`, and are valid only
// for the lifetime of that map.
struct MapEntities {
  std::map<const tiled::Object*, std::size_t> indexes;
  std::vector<LocatedEntity> entities;

  // Returns the entity that was read from `object`, or null if `object` is not an entity.
  EntityDefinition* find_entity(const tiled::Object& object) {
    return indexes.contains(&object) ? &entities[indexes.at(&object)].entity : nullptr;
  }
  [[nodiscard]] const EntityDefinition* find_entity(const tiled::Object& object) const {
    return indexes.contains(&object) ? &entities[indexes.at(&object)].entity : nullptr;
  }
};

class EntityReader {
 public:
  EntityReader(const Rules& rules, script::Compilation& compilation)
      : rules_{rules}, compilation_{compilation} {}

  // Returns the entities of `map`, whose id is `id`. Objects of unknown classes are ignored, with
  // one warning for each class.
  MapEntities read_map(const tiled::Map& map, MapId id);

  // Reads `properties` into `entity`, whose name, class and position must already be set.
  // `entity.body` receives its id later.
  void read_settings(EntityDefinition& entity, std::span<const Field> properties,
                     const SourceLocation& position);

 private:
  LocatedEntity read_object(const tiled::Map& map, const tiled::Object& object,
                            tiled::Pixels offset, const sim::EntityClass& entity_class);
  const EntityProperties& get_default_settings(const sim::EntityClass& entity_class);
  void apply_common_settings(EntityDefinition& entity, FieldsReader& fields);

  const Rules& rules_;
  script::Compilation& compilation_;
  std::map<const sim::EntityClass*, EntityProperties> default_settings_;
  std::set<std::string> unknown_classes_;
};

}  // namespace hearsay::content
