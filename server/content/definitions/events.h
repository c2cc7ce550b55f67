#pragma once

#include <span>

#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// Adds the built-in event types to `content`, and reads the [event.NAME] and [newspaper] tables of
// `root`. `content.calendar` must already be loaded.
void read_events(TableReader& root, Content& content);

// Adds a diagnostic for each reaction whose NPC or subject does not exist or whose event type is
// never recorded, for each event type that is pinned for an NPC that has no reaction to it, and for
// each extension listener of an unknown event type.
void lint_reactions(const Content& content, std::span<const script::ContentReference> references,
                    Diagnostics& diagnostics);

}  // namespace hearsay::content
