#pragma once

#include <chrono>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "db/sqlite/statement_cache.h"

namespace hearsay::db {

// The maximum number of individual ledger rows per account and UTC day. Further entries are merged
// into one row per item, action and counterparty, so that no player can fill the disk. Totals and
// balances stay exact.
inline constexpr int max_daily_ledger_rows = 2000;

// The maximum number of merged rows per account and day that record a counterparty. Further rows
// omit the counterparty.
inline constexpr std::size_t max_daily_merged_rows = 200;

// Appends rows to the ledger, and deletes old rows. Call its methods only within a transaction.
class LedgerWriter {
 public:
  explicit LedgerWriter(StatementCache& sql) : sql_{sql} {}

  // Periodically deletes a bounded batch of rows older than `max_age`. Must be called at the start
  // of each transaction.
  void begin_transaction(std::chrono::seconds max_age);

  void append(AccountId account, const LedgerEntry& entry);

 private:
  struct DailyUsage {
    std::int64_t row_count = 0;
    std::map<std::tuple<std::string, std::string, std::string>, std::int64_t> merged_row_ids;
  };

  DailyUsage& get_usage(AccountId account);

  StatementCache& sql_;
  std::uint64_t transaction_count_ = 0;
  std::int64_t day_ = 0;
  std::unordered_map<AccountId, DailyUsage> usage_;
};

}  // namespace hearsay::db
