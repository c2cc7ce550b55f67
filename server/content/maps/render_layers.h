#pragma once

#include "server/content/files/asset_loader.h"
#include "server/content/maps/entity_reader.h"

namespace hearsay::content {

// Builds the layers and sprites that a client draws for `map`. Only referenced tiles become
// sprites, so the result does not depend on the tileset layout. The tile of a carryable object is
// stored in `entities` as that object's `appearance`.
ClientMap build_render_layers(const tiled::Map& map, MapEntities& entities, AssetLoader& assets,
                              Diagnostics& diagnostics);

}  // namespace hearsay::content
