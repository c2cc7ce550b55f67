#pragma once

// Preserves access control across a restore, which must revert only game progress to the time of
// the backup.

#include <string>

namespace SQLite {  // NOLINT(readability-identifier-naming)
class Database;
}

namespace hearsay::db {

// Migrates `restored`, and then applies the bans, revocations, erasures, keys, codes, mutes and
// allow list of `current`. `current` must have the latest schema version. If `current` belongs to
// another world, only its bans are applied. Returns a summary with the counts.
std::string carry_over_access(SQLite::Database& current, SQLite::Database& restored);

}  // namespace hearsay::db
