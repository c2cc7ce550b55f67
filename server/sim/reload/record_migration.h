#pragma once

// This file migrates saved records after a content edit: it applies renames, and maps each `once`
// flag to its successor. A record that refers to removed content is left unchanged, in case that
// content is restored.

#include <vector>

#include "server/model/content.h"

namespace hearsay::sim {

// Migrates the records of `character` to `content`, and appends the modified rows to `changes`.
void migrate_records(const Content& content, Character& character,
                     std::vector<RecordChange>& changes);

// Migrates the records of `saved_world` to `content`, and appends the modified rows to `changes`.
void migrate_records(const Content& content, SavedWorld& saved_world,
                     std::vector<RecordChange>& changes);

}  // namespace hearsay::sim
