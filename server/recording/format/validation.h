#pragma once

#include "server/model/content.h"
#include "server/model/world.h"
#include "server/recording/format/file_format.h"

namespace hearsay::recording {

// A recording is untrusted input, so its records are validated before the simulation uses them.

// Returns whether the ids in `checkpoint` are consistent and its numbers are in range. The result
// does not depend on the content.
bool is_valid_checkpoint(const WorldState& checkpoint);

// Returns whether every entity id in `checkpoint` exists in `content`.
bool has_only_known_entities(const Content& content, const WorldState& checkpoint);

// Returns whether `batch` has at most one tick, and whether its joining characters, times and
// positions are valid.
bool is_valid_batch(const Batch& batch);

}  // namespace hearsay::recording
