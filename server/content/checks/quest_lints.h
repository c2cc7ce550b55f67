#pragma once

#include "server/model/content.h"

namespace hearsay::content {

// Reports objectives whose target does not exist, cycles of prerequisites, and quests that can
// never start or finish. Every reference in `content` must already have been validated.
void lint_quests(const Content& content, Diagnostics& diagnostics);

}  // namespace hearsay::content
