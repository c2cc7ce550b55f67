#pragma once

#include "server/content/maps/map_loader.h"
#include "server/model/content.h"

namespace hearsay::content {

// Adds a warning to `diagnostics` for each entity setting that has no effect because of the
// entity's other settings, unless a script may read it. A setting with its default value is never
// reported, because a Tiled class supplies a default for every setting.
void lint_settings(const Content& content, const MapLoader& map_loader, Diagnostics& diagnostics);

}  // namespace hearsay::content
