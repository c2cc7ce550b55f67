#pragma once

#include <vector>

#include "server/content/files/asset_loader.h"
#include "server/content/maps/entity_reader.h"
#include "server/content/toml/table_reader.h"
#include "server/content/toml/toml_tables.h"

namespace hearsay::content {

// The maximum number of parts in an object type, including nested parts. A type with more parts is
// a load error.
inline constexpr std::size_t max_object_parts = 64;

// Reads the [object.NAME] tables of `root` into `content`. A type that contains itself or exceeds
// `max_object_parts` is reported, and its parts are cleared.
void read_object_types(TableReader& root, Content& content, AssetLoader& assets);

// Appends to `entities` an entity for each slot's initial object, and for every part into which an
// object can be split, recursively.
void add_child_objects(std::vector<LocatedEntity>& entities, const Content& content,
                       EntityReader& reader);

// Links each child object in `content` to its parent object or slot. Entity ids must already be
// assigned.
void link_child_objects(Content& content);

}  // namespace hearsay::content
