#pragma once

#include "db/sqlite/statement_cache.h"
#include "db/tables/ledger_writer.h"

namespace hearsay::db {

// Writes `change` to its table, or appends a LedgerEntry to `ledger`. Must be called within a
// transaction.
void save_change(StatementCache& sql, LedgerWriter& ledger, const RecordChange& change);

}  // namespace hearsay::db
