#include "db/sqlite/schema.h"

#include <array>
#include <stdexcept>
#include <string_view>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include "db/sqlite/statement_cache.h"
#include "shared/core/check.h"
#include "shared/core/files.h"

namespace hearsay::db {
namespace {

constexpr int application_id = 0x48'53'41'59;  // "HSAY"

constexpr std::array all_migrations{R"sql(
CREATE TABLE world (
  id INTEGER PRIMARY KEY CHECK (id = 0),
  seed INTEGER NOT NULL,
  secret_key BLOB NOT NULL
) STRICT;

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE
) STRICT;

CREATE TABLE account_keys (
  account INTEGER NOT NULL,
  public_key BLOB NOT NULL,
  PRIMARY KEY (account, public_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE characters (
  account INTEGER PRIMARY KEY,
  map TEXT NOT NULL,
  x_mm INTEGER NOT NULL,
  y_mm INTEGER NOT NULL,
  facing INTEGER NOT NULL,
  random INTEGER NOT NULL,
  talk_thing TEXT,  -- These three are null unless a conversation is open.
  talk_script TEXT,
  talk_verb TEXT
) STRICT;

CREATE TABLE items (
  account INTEGER NOT NULL,
  item TEXT NOT NULL,
  count INTEGER NOT NULL CHECK (count > 0),
  PRIMARY KEY (account, item)
) STRICT, WITHOUT ROWID;

CREATE TABLE variables (
  account INTEGER NOT NULL,  -- 0 for the world's.
  name TEXT NOT NULL,
  value ANY NOT NULL,        -- An integer is a boolean and a real is a number.
  PRIMARY KEY (account, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE places (
  account INTEGER NOT NULL,
  thing TEXT NOT NULL,
  script TEXT NOT NULL,
  node TEXT NOT NULL,
  finished INTEGER NOT NULL,
  place BLOB NOT NULL,  -- The whole place. The two columns before it are there for queries.
  PRIMARY KEY (account, thing, script)
) STRICT, WITHOUT ROWID;

CREATE TABLE enabled_dialogs (
  account INTEGER NOT NULL,
  npc TEXT NOT NULL,
  dialog TEXT NOT NULL,
  PRIMARY KEY (account, npc)
) STRICT, WITHOUT ROWID;
)sql",
                                    R"sql(
ALTER TABLE world ADD COLUMN clock_ticks INTEGER NOT NULL DEFAULT 0;

-- A null is as the thing was placed.
CREATE TABLE things (
  account INTEGER NOT NULL,  -- 0 for the world's.
  thing TEXT NOT NULL,
  enabled INTEGER,
  open INTEGER,
  resets_at_tick INTEGER,
  place TEXT CHECK (place IN ('absent', 'loose', 'slotted', 'carried')),
  map TEXT,
  x_mm INTEGER,
  y_mm INTEGER,
  slot TEXT,
  carrier INTEGER,
  PRIMARY KEY (account, thing)
) STRICT, WITHOUT ROWID;

INSERT INTO things (account, thing, enabled)
  SELECT account, substr(name, 1, length(name) - length('//enabled')), value
  FROM variables WHERE name GLOB '*//enabled';
DELETE FROM variables WHERE name GLOB '*//enabled';
)sql",
                                    R"sql(
ALTER TABLE things ADD COLUMN routine TEXT;

CREATE TABLE quests (
  account INTEGER NOT NULL,
  quest TEXT NOT NULL,
  phase TEXT NOT NULL CHECK (phase IN ('untaken', 'active', 'turned_in', 'failed')),
  stage INTEGER NOT NULL,  -- From 0.
  outcome TEXT NOT NULL,
  times_done INTEGER NOT NULL,
  deeds BLOB NOT NULL,
  owed BLOB NOT NULL,
  PRIMARY KEY (account, quest)
) STRICT, WITHOUT ROWID;

CREATE TABLE sales (
  account INTEGER NOT NULL,  -- 0 for a stock that is shared.
  ware TEXT NOT NULL,        -- SHOP/ITEM
  count INTEGER NOT NULL,
  restocks_at_tick INTEGER,
  PRIMARY KEY (account, ware)
) STRICT, WITHOUT ROWID;

CREATE TABLE party (
  account INTEGER NOT NULL,
  member TEXT NOT NULL,  -- Empty for the player's own character.
  level INTEGER NOT NULL,
  experience INTEGER NOT NULL,
  wounds INTEGER NOT NULL,
  leads INTEGER NOT NULL,
  is_away INTEGER NOT NULL,
  npc TEXT NOT NULL,
  PRIMARY KEY (account, member)
) STRICT, WITHOUT ROWID;

CREATE TABLE ignored (
  account INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (account, name)
) STRICT, WITHOUT ROWID;

ALTER TABLE characters ADD COLUMN seen_at INTEGER;  -- In Unix time.

CREATE TABLE memories (
  account INTEGER NOT NULL,
  shelf INTEGER NOT NULL,
  name TEXT NOT NULL,
  events BLOB NOT NULL,
  PRIMARY KEY (account, shelf, name)
) STRICT;

CREATE TABLE mentions (
  account INTEGER NOT NULL,
  npc TEXT NOT NULL,
  events BLOB NOT NULL,
  PRIMARY KEY (account, npc)
) STRICT, WITHOUT ROWID;

CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL DEFAULT (unixepoch()),
  account INTEGER NOT NULL,
  item TEXT NOT NULL,
  change INTEGER NOT NULL,
  balance INTEGER NOT NULL,
  cause TEXT NOT NULL,
  other TEXT NOT NULL  -- The thing, shop, quest or player.
) STRICT;

INSERT INTO ledger (account, item, change, balance, cause, other)
  SELECT account, item, count, count, 'held', '' FROM items;
)sql",
                                    R"sql(
ALTER TABLE accounts ADD COLUMN by_look TEXT;  -- These two tell names that could be mistaken.
ALTER TABLE accounts ADD COLUMN by_case TEXT;
ALTER TABLE accounts ADD COLUMN subject TEXT;  -- In the studio's own login.
ALTER TABLE accounts ADD COLUMN is_allowed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN muted_until INTEGER NOT NULL DEFAULT 0;  -- In Unix time.
CREATE INDEX accounts_by_look ON accounts (by_look);
CREATE INDEX accounts_by_case ON accounts (by_case);
CREATE UNIQUE INDEX accounts_by_subject ON accounts (subject);
CREATE INDEX accounts_by_key ON account_keys (public_key);
CREATE INDEX ledger_by_account ON ledger (account);
CREATE INDEX ledger_by_partner ON ledger (other) WHERE cause = 'traded';

CREATE TABLE codes (
  account INTEGER NOT NULL,
  from_operator INTEGER NOT NULL,
  hash BLOB NOT NULL,
  expires_at INTEGER,
  PRIMARY KEY (account, from_operator)
) STRICT, WITHOUT ROWID;

-- Each has an account, a key or a range of addresses.
CREATE TABLE bans (
  account INTEGER,
  public_key BLOB,
  first_address INTEGER,
  last_address INTEGER,
  reason TEXT NOT NULL,
  until INTEGER  -- Null for good.
) STRICT;
CREATE INDEX bans_by_account ON bans (account);
CREATE INDEX bans_by_key ON bans (public_key);
CREATE INDEX bans_by_address ON bans (first_address, last_address);
)sql",
                                    R"sql(
ALTER TABLE world ADD COLUMN day_length_ticks INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN calendar_offset_ticks INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN initial_day_length_ticks INTEGER NOT NULL DEFAULT 0;
-- Rises after each checkpoint, so that a server can tell an older copy of the file from its own.
ALTER TABLE world ADD COLUMN checkpoint_serial INTEGER NOT NULL DEFAULT 0;

ALTER TABLE ledger ADD COLUMN entry_count INTEGER NOT NULL DEFAULT 1;  -- More in a merged row.

ALTER TABLE bans ADD COLUMN subject TEXT;  -- The login id of an erased account.
CREATE INDEX bans_by_subject ON bans (subject);

-- These two tables let a restore repeat what has been done since its backup.
CREATE TABLE revocations (
  account_id INTEGER NOT NULL,
  public_key BLOB NOT NULL,
  PRIMARY KEY (account_id, public_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE erasures (
  account_id INTEGER PRIMARY KEY,
  name_check INTEGER,                -- 16 bits of a hash of the name, if that is known.
  pending_name TEXT COLLATE NOCASE,  -- Null once the name is gone from every other row.
  is_name_in_content INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX pending_erasures ON erasures (pending_name) WHERE pending_name IS NOT NULL;

-- Account ids are never reused, so each gap is an earlier erasure.
WITH RECURSIVE ids (id) AS (
  SELECT seq FROM sqlite_sequence WHERE name = 'accounts' AND seq > 0
  UNION ALL SELECT id - 1 FROM ids WHERE id > 1)
INSERT INTO erasures (account_id) SELECT id FROM ids WHERE id NOT IN (SELECT id FROM accounts);
)sql"};

}  // namespace

std::span<const char* const> get_migrations() {
  return all_migrations;
}

int get_schema_version(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getInt();
}

std::optional<CryptoKey> read_secret_key(StatementCache& sql) {
  std::optional<CryptoKey> key;
  sql.for_each_row("SELECT secret_key FROM world",
                   [&](Statement& row) { key = read_key(row.getColumn(0)); });
  return key;
}

SQLite::Database open_main_file(const std::filesystem::path& path) {
  std::string uri = "file:";
  for (const char byte : std::filesystem::absolute(path).string()) {
    uri += byte == '/' ? "/" : fmt::format("%{:02x}", static_cast<std::uint8_t>(byte));
  }
  return {uri + "?immutable=1", SQLite::OPEN_READONLY | SQLite::OPEN_URI};
}

// A normal open creates a write-ahead log, which a read-only connection cannot delete.
SQLite::Database open_without_side_effects(const std::filesystem::path& path) {
  return std::filesystem::exists(path.string() + "-wal")
             ? SQLite::Database{path.string(), SQLite::OPEN_READONLY}
             : open_main_file(path);
}

bool has_world(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    return false;
  }
  try {
    SQLite::Database database = open_without_side_effects(path);
    return database.tableExists("world") &&
           database.execAndGet("SELECT count(*) FROM world").getInt() > 0;
  } catch (const SQLite::Exception&) {
    return true;  // The file is corrupt, which `validate_database` reports.
  }
}

void validate_database(const std::filesystem::path& path, std::span<const char* const> migrations) {
  const auto throw_validation_error = [&](std::string_view reason) {
    throw std::runtime_error{fmt::format("{} {}", path.string(), reason)};
  };

  try {
    SQLite::Database database = open_without_side_effects(path);
    const bool is_empty = database.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
    if (!is_empty && database.execAndGet("PRAGMA application_id").getInt() != application_id) {
      throw_validation_error("belongs to another program; choose another data directory");
    }
    if (get_schema_version(database) > std::ssize(migrations)) {
      throw_validation_error(
          "was written by a newer Hearsay; upgrade the server, or restore an older backup");
    }
    if (get_schema_version(database) < 0 ||
        database.execAndGet("PRAGMA quick_check(1)").getString() != "ok") {
      throw_validation_error("is damaged; restore it from a backup");
    }
  } catch (const SQLite::Exception& error) {
    throw_validation_error(
        fmt::format("is damaged or unreadable ({}); restore it from a backup", error.what()));
  }
}

SQLite::Database open_read_only(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error{path.string() +
                             " does not exist; check the file name and the data directory"};
  }
  validate_database(path, get_migrations());

  return {path.string(), SQLite::OPEN_READONLY};
}

std::vector<std::string> list_account_tables(const SQLite::Database& database) {
  SQLite::Statement query{database,
                          "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c"
                          " WHERE t.type = 'table' AND c.name = 'account' ORDER BY 1"};
  std::vector<std::string> tables;
  while (query.executeStep()) {
    tables.push_back(query.getColumn(0).getString());
  }
  return tables;
}

void vacuum_into(const SQLite::Database& database, const std::filesystem::path& destination) {
  SQLite::Statement vacuum{database, "VACUUM INTO ?"};
  vacuum.bind(1, destination.string());
  vacuum.exec();
}

void migrate_database(SQLite::Database& database, std::span<const char* const> migrations) {
  const int version = get_schema_version(database);
  if (version == std::ssize(migrations)) {
    return;
  }
  if (version > 0) {
    const std::string backup_path = fmt::format("{}.version-{}", database.getFilename(), version);
    write_private_file(backup_path, {});
    vacuum_into(database, backup_path);
  }

  apply_migrations(database, migrations);
}

void apply_migrations(SQLite::Database& database, std::span<const char* const> migrations) {
  SQLite::Transaction transaction{database, SQLite::TransactionBehavior::IMMEDIATE};
  const int version = get_schema_version(database);
  // `validate_database` rejects a newer version.
  HEARSAY_CHECK(version <= std::ssize(migrations));
  for (const char* migration : migrations.subspan(version)) {
    database.exec(migration);
  }
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                            migrations.size()));
  transaction.commit();
}

}  // namespace hearsay::db
