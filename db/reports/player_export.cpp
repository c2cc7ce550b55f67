#include "db/reports/player_export.h"

#include <algorithm>
#include <ranges>

#include "db/sqlite/schema.h"
#include "db/sqlite/statement_cache.h"
#include "db/tables/load_records.h"

namespace hearsay::db {

PlayerExport read_player_export(const std::filesystem::path& path, const std::string& player_name) {
  SQLite::Database database = open_read_only(path);
  if (!database.tableExists("bans")) {
    throw std::runtime_error{path.string() +
                             " has an older schema; run `hearsay serve` once to migrate it"};
  }

  database.exec("BEGIN");  // All queries read one consistent snapshot.
  StatementCache sql{database};
  AccountRepository accounts{sql};
  const std::optional<Account> account = accounts.find_account(player_name);
  if (!account) {
    throw std::runtime_error{"no player of that name has joined this world"};
  }

  PlayerExport player_export{
      .account = *account,
      .character = load_character(sql, account->id, MissingTablePolicy::skip),
      .bans = accounts.list_bans()};
  std::erase_if(player_export.bans, [&](const Ban& ban) {
    return ban.target.account != account->id &&
           std::ranges::count(account->keys, ban.target.key.value_or(CryptoKey{})) == 0;
  });
  sql.for_each_row(
      "SELECT subject, datetime(seen_at, 'unixepoch') FROM accounts"
      " LEFT JOIN characters ON account = id WHERE id = ?",
      [&](Statement& row) {
        player_export.subject = row.getColumn(0).getString();
        player_export.last_seen = row.getColumn(1).getString();
      },
      account->id);
  for (const auto& [list_key, events] : load_world_event_lists(sql)) {
    std::ranges::copy_if(events, std::back_inserter(player_export.world_events),
                         [&](const EventRecord& event) { return event.id.actor == account->id; });
  }
  return player_export;
}

}  // namespace hearsay::db
