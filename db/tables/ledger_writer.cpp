#include "db/tables/ledger_writer.h"

#include "shared/core/check.h"

namespace hearsay::db {
namespace {

// The pruning interval and batch size. The batch size is bounded to limit commit latency.
constexpr int transactions_between_prunings = 8;
constexpr int max_rows_pruned = 600;

}  // namespace

void LedgerWriter::begin_transaction(std::chrono::seconds max_age) {
  HEARSAY_CHECK(sql_.is_in_transaction());
  if (transaction_count_++ % transactions_between_prunings != 0) {
    return;
  }
  if (const std::int64_t day = sql_.query_integer("SELECT unixepoch() / 86400").value();
      std::exchange(day_, day) != day) {
    usage_.clear();
  }

  // Rows are ordered by age, so the first row determines whether any row has expired.
  sql_.execute(
      "DELETE FROM ledger WHERE (SELECT at FROM ledger ORDER BY id LIMIT 1) < unixepoch() - ?1"
      " AND id < (SELECT min(id) FROM ledger) + ?2 AND at < unixepoch() - ?1",
      max_age.count(), max_rows_pruned);
}

void LedgerWriter::append(AccountId account, const LedgerEntry& entry) {
  HEARSAY_CHECK(transaction_count_ > 0);  // `begin_transaction` sets `day_`.
  constexpr const char* insert =
      "INSERT INTO ledger (account, item, change, balance, cause, other, entry_count)"
      " VALUES (?, ?, ?, ?, ?, ?, ?)";
  const auto& [action, counterparty] = entry.reason;
  DailyUsage& usage = get_usage(account);
  if (++usage.row_count <= max_daily_ledger_rows) {
    sql_.execute(insert, account, entry.item, entry.delta, entry.balance, action, counterparty, 1);
    return;
  }

  // The merged row is deleted and reinserted, so that an item's last row still has its current
  // balance.
  const std::string stored_counterparty =
      usage.merged_row_ids.size() < max_daily_merged_rows ? counterparty : "";
  std::int64_t& row_id = usage.merged_row_ids[{entry.item, action, stored_counterparty}];
  std::int64_t total_delta = entry.delta;
  std::int64_t entry_count = 1;
  sql_.for_each_row(
      "DELETE FROM ledger WHERE id = ? AND account = ? AND item = ? RETURNING change, entry_count",
      [&](Statement& row) {
        total_delta += row.getColumn(0).getInt64();
        entry_count += row.getColumn(1).getInt64();
      },
      row_id, account, entry.item);
  sql_.execute(insert, account, entry.item, total_delta, entry.balance, action, stored_counterparty,
               entry_count);
  row_id = sql_.get_database().getLastInsertRowid();
}

// Returns the current day's usage of `account`. A new entry is initialized from the ledger table,
// so that a restart does not reset an account that has reached the limit.
LedgerWriter::DailyUsage& LedgerWriter::get_usage(AccountId account) {
  const auto [usage, is_new] = usage_.try_emplace(account);
  if (is_new) {
    const bool is_at_limit = sql_.has_row(
        "SELECT 1 FROM (SELECT at FROM ledger WHERE account = ? ORDER BY id DESC LIMIT 1 OFFSET ?)"
        " WHERE at >= ? * 86400",
        account, max_daily_ledger_rows - 1, day_);
    usage->second.row_count = is_at_limit ? max_daily_ledger_rows : 0;
  }
  return usage->second;
}

}  // namespace hearsay::db
