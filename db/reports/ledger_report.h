#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/records/persistent_state.h"

namespace hearsay::db {

struct LedgerLine {
  std::string time;  // The time of the entry, in UTC.
  std::string item;
  std::int64_t delta = 0;
  ItemCount balance = 0;
  LedgerReason reason;
  // The number of entries that this row represents. Greater than 1 for a merged row.
  std::int64_t entry_count = 1;
};

// Returns the ledger of `player_name`, oldest first. A non-empty `item` selects only that item's
// rows. The database is opened read-only, so a server may be running. Throws if the player does not
// exist.
std::vector<LedgerLine> read_ledger(const std::filesystem::path& path,
                                    const std::string& player_name, const std::string& item);

}  // namespace hearsay::db
