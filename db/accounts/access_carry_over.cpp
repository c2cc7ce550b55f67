#include "db/accounts/access_carry_over.h"

#include <fmt/core.h>

#include "db/accounts/player_eraser.h"
#include "db/sqlite/backup.h"
#include "db/sqlite/schema.h"
#include "db/sqlite/statement_cache.h"

namespace hearsay::db {
namespace {

// The first schema version that records key revocations. Release 0.1.0 did not record them.
constexpr int first_version_with_revocations = 5;

// Copies the rows that `query` selects from `source` into a temporary table of `target`.
void copy_to_temporary_table(SQLite::Database& source, const char* query, SQLite::Database& target,
                             std::string_view table) {
  Statement row{source, query};
  std::string columns;
  std::string parameters;
  for (int index = 0; index < row.getColumnCount(); ++index) {
    columns += fmt::format("{}{}", index == 0 ? "" : ", ", row.getColumnName(index));
    parameters += index == 0 ? "?" : ", ?";
  }
  target.exec(fmt::format("CREATE TEMP TABLE {} ({})", table, columns));

  Statement insert{target, fmt::format("INSERT INTO {} VALUES ({})", table, parameters)};
  for (; row.executeStep(); insert.reset()) {
    for (int index = 0; index < row.getColumnCount(); ++index) {
      const SQLite::Column value = row.getColumn(index);
      if (value.isInteger()) {
        insert.bind(index + 1, value.getInt64());
      } else if (value.isBlob()) {
        insert.bind(index + 1, value.getBlob(), value.getBytes());
      } else if (value.isNull()) {
        insert.bind(index + 1);
      } else {
        insert.bind(index + 1, value.getString());
      }
    }
    insert.exec();
  }
}

// Copies the access tables of `current` into temporary tables of `restored`. If `has_same_world` is
// true, fills the table `common` with the accounts that both databases have.
void load_current_tables(SQLite::Database& current, SQLite::Database& restored,
                         bool has_same_world) {
  for (const auto& [table, query] :
       {std::pair{"new_accounts",
                  "SELECT id, name, subject, is_allowed, muted_until FROM accounts"},
        {"new_keys", "SELECT * FROM account_keys"},
        {"new_codes", "SELECT * FROM codes"},
        {"new_bans", "SELECT * FROM bans WHERE until IS NULL OR until > unixepoch()"},
        {"new_revocations", "SELECT * FROM revocations"},
        {"new_erasures", "SELECT account_id, name_check, is_name_in_content FROM erasures"},
        {"new_sequence", "SELECT seq FROM sqlite_sequence WHERE name = 'accounts'"}}) {
    copy_to_temporary_table(current, query, restored, table);
  }
  restored.exec("CREATE TEMP TABLE common (id INTEGER PRIMARY KEY)");
  if (has_same_world) {
    restored.exec("INSERT INTO common SELECT id FROM new_accounts JOIN accounts USING (id, name)");
  }
}

// Copies the current bans into `restored`. A ban on an account that is absent from the backup is
// transferred to that account's keys and login id.
void carry_over_bans(SQLite::Database& restored, bool has_same_world) {
  if (has_same_world) {
    restored.exec("DELETE FROM bans WHERE account IS NULL OR account IN common");
  }
  restored.exec(R"sql(
INSERT INTO bans SELECT * FROM new_bans WHERE account IS NULL OR account IN common;
INSERT INTO bans (public_key, reason, until)
  SELECT new_keys.public_key, reason, until FROM new_bans JOIN new_keys USING (account)
  WHERE account NOT IN common;
INSERT INTO bans (subject, reason, until)
  SELECT new_accounts.subject, reason, until FROM new_bans JOIN new_accounts ON id = account
  WHERE account NOT IN common AND new_accounts.subject IS NOT NULL;
)sql");
}

// Copies the current keys, codes and account settings into `restored`. Returns the number of the
// backup's keys that have since been revoked.
int carry_over_credentials(SQLite::Database& restored, bool infers_revocations) {
  if (infers_revocations) {
    restored.exec(
        "INSERT INTO new_revocations SELECT * FROM account_keys WHERE account IN common"
        " EXCEPT SELECT * FROM new_keys");
  }
  restored.exec(R"sql(
INSERT OR IGNORE INTO revocations SELECT * FROM new_revocations;
INSERT OR IGNORE INTO account_keys SELECT * FROM new_keys WHERE account IN common;
DELETE FROM codes WHERE account IN common;
INSERT INTO codes SELECT * FROM new_codes WHERE account IN common;
UPDATE OR IGNORE accounts
  SET subject = coalesce(new.subject, accounts.subject), is_allowed = new.is_allowed,
      muted_until = new.muted_until
  FROM new_accounts AS new WHERE new.id = accounts.id AND new.id IN common;

-- An id is never reused, so that an erasure always means the same player.
INSERT OR IGNORE INTO erasures (account_id, name_check, is_name_in_content)
  SELECT * FROM new_erasures WHERE account_id NOT IN (SELECT id FROM accounts);
INSERT INTO new_sequence SELECT seq FROM sqlite_sequence WHERE name = 'accounts';
DELETE FROM sqlite_sequence WHERE name = 'accounts';
INSERT INTO sqlite_sequence SELECT 'accounts', coalesce(max(seq), 0) FROM new_sequence;
)sql");
  return restored.exec(
      "DELETE FROM account_keys WHERE (account, public_key) IN (SELECT * FROM new_revocations)");
}

}  // namespace

std::string carry_over_access(SQLite::Database& current, SQLite::Database& restored) {
  constexpr const char* clock_query = "SELECT clock_ticks FROM world";
  const bool is_from_before_revocations =
      get_schema_version(restored) < first_version_with_revocations;
  restored.exec("PRAGMA secure_delete = ON");
  apply_migrations(restored, get_migrations());

  StatementCache current_sql{current};
  StatementCache restored_sql{restored};
  const bool has_same_world = is_same_world(current_sql, restored_sql);
  const bool is_backup_older =
      restored_sql.query_integer(clock_query) <= current_sql.query_integer(clock_query);

  SQLite::Transaction transaction{restored};
  const int erased_count = repeat_erasures(current_sql, restored_sql);
  load_current_tables(current, restored, has_same_world);
  carry_over_bans(restored, has_same_world);
  const int revoked_count =
      has_same_world
          ? carry_over_credentials(restored, is_from_before_revocations && is_backup_older)
          : 0;
  transaction.commit();

  if (erased_count > 0) {
    restored.exec("VACUUM");
  }
  return fmt::format("Carried over from the old database: bans {}, revoked keys {}, erasures {}.",
                     restored.execAndGet("SELECT count(*) FROM new_bans").getInt(), revoked_count,
                     erased_count);
}

}  // namespace hearsay::db
