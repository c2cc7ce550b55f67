#pragma once

// Loads saved records. If a row is invalid, each function throws a CorruptRowError that names the
// account and the table.

#include <cstdint>

#include "db/sqlite/statement_cache.h"

namespace hearsay::db {

// The handling of a table that is missing because the database has not been migrated.
enum class MissingTablePolicy : std::uint8_t { fail, skip };

// Returns the saved records of `account`, which are empty if the account has never been saved.
Character load_character(StatementCache& sql, AccountId account,
                         MissingTablePolicy policy = MissingTablePolicy::fail);

// Returns the world's own records. The database must have the latest schema version.
SavedWorld load_saved_world(StatementCache& sql);

// Returns the event lists of the world and its NPCs.
EventLists load_world_event_lists(StatementCache& sql);

}  // namespace hearsay::db
