#include "db/accounts/player_eraser.h"

#include <fmt/core.h>

#include "db/sqlite/backup.h"
#include "db/sqlite/schema.h"
#include "db/sqlite/statement_cache.h"
#include "db/tables/redact_records.h"
#include "shared/core/check.h"
#include "shared/core/strings.h"

namespace hearsay::db {
namespace {

constexpr int ledger_rows_per_unit = 100;
constexpr int accounts_per_unit = 16;

// Deletes `account` and its rows in every table except the ledger. The table list is read from the
// database, which may be a copy with an older schema.
void delete_account(StatementCache& sql, AccountId account) {
  for (const std::string& table : list_account_tables(sql.get_database())) {
    if (table != "ledger") {
      sql.get_database().exec(
          fmt::format("DELETE FROM {:?} WHERE account = {}", table, std::to_underlying(account)));
    }
  }
  sql.execute("DELETE FROM accounts WHERE id = ?", account);
}

// Performs one bounded unit of work, and advances `next_account`. Returns false if no work
// remained.
bool run_erasure_unit(StatementCache& sql, const Redaction& redaction, std::int64_t& next_account) {
  if (sql.execute(
          "DELETE FROM ledger WHERE id IN (SELECT id FROM ledger WHERE account = ? LIMIT ?)",
          redaction.account, ledger_rows_per_unit) > 0 ||
      sql.execute("UPDATE ledger SET other = '' WHERE id IN"
                  " (SELECT id FROM ledger WHERE other = ? AND cause = 'traded' LIMIT ?)",
                  redaction.name, ledger_rows_per_unit) > 0) {
    return true;
  }
  if (next_account > sql.query_integer("SELECT max(id) FROM accounts").value_or(0)) {
    return false;
  }
  const std::int64_t first_account = std::exchange(next_account, next_account + accounts_per_unit);
  redact_records(sql, redaction, first_account, next_account);
  return true;
}

}  // namespace

void PlayerEraser::begin_erasure(const Redaction& redaction) {
  HEARSAY_CHECK(sql_.is_in_transaction());
  HEARSAY_CHECK(redaction.account != AccountId::world);

  // The ban reason is omitted, because it may contain the player's name.
  sql_.execute(
      "INSERT INTO bans (public_key, subject, reason, until)"
      " SELECT account_keys.public_key, NULL, '', until FROM bans JOIN account_keys USING (account)"
      " WHERE account = ?1 UNION ALL"
      " SELECT NULL, accounts.subject, '', until FROM bans JOIN accounts ON id = account"
      " WHERE account = ?1 AND accounts.subject IS NOT NULL",
      redaction.account);
  sql_.execute("DELETE FROM revocations WHERE account_id = ?", redaction.account);
  sql_.execute("REPLACE INTO erasures VALUES (?, ?, ?, ?)", redaction.account,
               compute_name_checksum(redaction.name), redaction.name, redaction.is_name_in_content);
  delete_account(sql_, redaction.account);
  next_account_ = 0;
}

PlayerEraser::Progress PlayerEraser::run_slice() {
  HEARSAY_CHECK(sql_.is_in_transaction());
  std::optional<Redaction> pending_redaction;
  sql_.for_each_row(
      "SELECT account_id, pending_name, is_name_in_content FROM erasures"
      " WHERE pending_name IS NOT NULL ORDER BY pending_name LIMIT 1",
      [&](Statement& row) {
        pending_redaction = {AccountId{row.getColumn(0).getUInt()}, row.getColumn(1).getString(),
                             row.getColumn(2).getInt() != 0};
      });
  if (!pending_redaction) {
    return {.is_idle = true, .is_wal_truncated = !needs_wal_truncation};
  }

  const auto deadline = std::chrono::steady_clock::now() + erasure_slice_duration;
  while (run_erasure_unit(sql_, *pending_redaction, next_account_)) {
    if (std::chrono::steady_clock::now() >= deadline) {
      return {};
    }
  }
  // A final save may have been written since `begin_erasure`.
  delete_account(sql_, pending_redaction->account);
  sql_.execute("UPDATE erasures SET pending_name = NULL WHERE account_id = ?",
               pending_redaction->account);
  next_account_ = 0;
  return {.completed_redaction = pending_redaction};
}

std::int64_t compute_name_checksum(std::string_view name) {
  return static_cast<std::uint16_t>(compute_stable_hash(name));
}

int repeat_erasures(StatementCache& current, StatementCache& copy) {
  if (!is_same_world(current, copy)) {
    return 0;
  }

  std::vector<Redaction> redactions;
  const auto collect_redactions = [&](Statement& erasure) {
    const AccountId account{erasure.getColumn(0).getUInt()};
    const auto add_redaction_if_name_matches = [&](Statement& row) {
      const std::string name = row.getColumn(0).getString();
      if (erasure.isColumnNull(1) ||
          erasure.getColumn(1).getInt64() == compute_name_checksum(name)) {
        redactions.push_back({account, name, erasure.getColumn(2).getInt() != 0});
      }
    };
    copy.for_each_row("SELECT name FROM accounts WHERE id = ?", add_redaction_if_name_matches,
                      account);
    if (copy.get_database().tableExists("erasures")) {
      copy.for_each_row(
          "SELECT pending_name FROM erasures WHERE account_id = ? AND pending_name IS NOT NULL",
          add_redaction_if_name_matches, account);
    }
  };
  current.for_each_row("SELECT account_id, name_check, is_name_in_content FROM erasures",
                       collect_redactions);

  for (const Redaction& redaction : redactions) {
    delete_account(copy, redaction.account);
    for (std::int64_t next_account = 0; run_erasure_unit(copy, redaction, next_account);) {
    }
    if (copy.get_database().tableExists("erasures")) {
      copy.execute("REPLACE INTO erasures VALUES (?, ?, NULL, ?)", redaction.account,
                   compute_name_checksum(redaction.name), redaction.is_name_in_content);
    }
  }
  return static_cast<int>(redactions.size());
}

int erase_from_copy(const std::filesystem::path& database, const std::filesystem::path& copy) {
  SQLite::Database current_database{database.string(), SQLite::OPEN_READONLY, lock_timeout_ms};
  if (current_database.execAndGet("SELECT count(*) FROM erasures").getInt() == 0) {
    return 0;
  }
  SQLite::Database copy_database{copy.string(), SQLite::OPEN_READWRITE, lock_timeout_ms};
  copy_database.exec("PRAGMA secure_delete = ON");

  int erased_count = 0;
  {
    StatementCache current{current_database};
    StatementCache copy_statements{copy_database};
    SQLite::Transaction transaction{copy_database};
    erased_count = repeat_erasures(current, copy_statements);
    transaction.commit();
  }
  if (erased_count > 0) {
    copy_database.exec("VACUUM");
  }
  return erased_count;
}

}  // namespace hearsay::db
