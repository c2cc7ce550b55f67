#pragma once

#include "server/content/maps/entity_reader.h"

namespace hearsay::content {

// Builds the static collision of `map` from the collision shapes of its tiles, and from every tile
// and non-entity object in a collision layer.
StaticCollision build_static_collision(const tiled::Map& map, const MapEntities& entities,
                                       Diagnostics& diagnostics);

}  // namespace hearsay::content
