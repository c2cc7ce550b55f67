#include "db/reports/ledger_report.h"

#include "db/sqlite/schema.h"
#include "db/sqlite/statement_cache.h"

namespace hearsay::db {

std::vector<LedgerLine> read_ledger(const std::filesystem::path& path,
                                    const std::string& player_name, const std::string& item) {
  SQLite::Database database = open_read_only(path);
  StatementCache sql{database};

  std::optional<std::int64_t> account;
  sql.for_each_row(
      "SELECT id FROM accounts WHERE name = ?",
      [&](Statement& row) { account = row.getColumn(0).getInt64(); }, player_name);
  if (!account) {
    throw std::runtime_error{"no player of that name has joined this world"};
  }

  if (!database.tableExists("ledger")) {
    throw std::runtime_error{path.string() +
                             " has no ledger table; run `hearsay serve` once to migrate it"};
  }

  std::vector<LedgerLine> lines;
  sql.for_each_row(
      "SELECT datetime(at, 'unixepoch') AS time, * FROM ledger"
      " WHERE account = ?1 AND ?2 IN ('', item) ORDER BY id",
      [&](Statement& row) {
        const auto get_text = [&](const char* column) { return row.getColumn(column).getString(); };
        lines.push_back(
            {get_text("time"),
             get_text("item"),
             row.getColumn("change").getInt64(),
             row.getColumn("balance").getInt(),
             {get_text("cause"), get_text("other")},
             has_column(row, "entry_count") ? row.getColumn("entry_count").getInt64() : 1});
      },
      *account, item);
  return lines;
}

}  // namespace hearsay::db
