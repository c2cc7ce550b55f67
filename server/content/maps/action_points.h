#pragma once

#include <functional>

#include "server/model/content.h"

namespace hearsay::content {

// Adds each action point in `content` to its containing cell, and populates each map's `exits`.
// Entity ids must already be assigned.
void register_action_points(Content& content);

// Adds an error to `diagnostics` for each action point whose pivot is unreachable for all NPCs,
// even with every door open. A map on which no NPC can start or arrive is not checked.
// `get_source_location` returns the source location of an entity's definition.
void check_action_points_reachable(
    const Content& content, const std::function<SourceLocation(EntityId)>& get_source_location,
    Diagnostics& diagnostics);

}  // namespace hearsay::content
