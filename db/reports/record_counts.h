#pragma once

#include <filesystem>
#include <vector>

#include "db/records/persistent_state.h"

namespace hearsay::db {

struct RecordCount {
  // A Character that contains only the counted record. Only the record's content references are
  // set.
  Character record;
  int player_count = 0;
};

// Returns each distinct saved reference to the world's content, with its player count. The database
// at `path` is opened read-only, so a server may be running.
std::vector<RecordCount> count_saved_records(const std::filesystem::path& path);

}  // namespace hearsay::db
