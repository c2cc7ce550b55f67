#pragma once

#include <span>

#include "server/content/maps/map_loader.h"
#include "server/model/content.h"

namespace hearsay::content {

// Adds a warning to `diagnostics` for each NPC command in the script of a non-NPC entity, and for
// each trigger that has a script and contains an arrival point. Every name in `references` must be
// defined in `content`.
void lint_entities(const Content& content, const MapLoader& map_loader,
                   std::span<const script::ContentReference> references, Diagnostics& diagnostics);

}  // namespace hearsay::content
