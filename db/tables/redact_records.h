#pragma once

#include <cstdint>

#include "db/records/redaction.h"

namespace hearsay::db {

class StatementCache;

// Applies `redaction` to the saved rows of the accounts in the range [`first_account`,
// `end_account`). Processes each table whose values `Redaction::apply` accepts, and deletes the
// rows whose key is the player's name.
void redact_records(StatementCache& sql, const Redaction& redaction, std::int64_t first_account,
                    std::int64_t end_account);

}  // namespace hearsay::db
