#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shared/core/bytes.h"

namespace SQLite {  // NOLINT(readability-identifier-naming)
class Database;
}

namespace hearsay::db {

class StatementCache;

// Returns the migrations. Element N is the SQL that migrates a database from version N to N + 1. A
// released migration must not change.
std::span<const char* const> get_migrations();

// Throws unless `path` is an intact Hearsay database whose schema version is at most
// `migrations.size()`. The file is not modified.
void validate_database(const std::filesystem::path& path, std::span<const char* const> migrations);

int get_schema_version(SQLite::Database& database);

// Returns false if `path` does not exist, or is a database in which no world has been created.
bool has_world(const std::filesystem::path& path);

// Returns the server's secret key, or nullopt if the key is missing or has the wrong length.
std::optional<CryptoKey> read_secret_key(StatementCache& sql);

// Opens `path` read-only, without locking it or reading its write-ahead log.
SQLite::Database open_main_file(const std::filesystem::path& path);

// Opens `path` read-only without creating a WAL or shared-memory file. No server may open the
// database concurrently.
SQLite::Database open_without_side_effects(const std::filesystem::path& path);

// Validates `path` and opens it read-only. A server may be using the database. The database is not
// migrated, so newer tables may be missing.
SQLite::Database open_read_only(const std::filesystem::path& path);

// Returns the names of the tables that have an `account` column.
std::vector<std::string> list_account_tables(const SQLite::Database& database);

// Writes a compacted copy of `database` to `destination`, which must be an empty file or not exist.
void vacuum_into(const SQLite::Database& database, const std::filesystem::path& destination);

// Applies any pending `migrations` in one transaction, after writing a backup beside `database`
// unless its schema version is 0.
void migrate_database(SQLite::Database& database, std::span<const char* const> migrations);

// Applies the pending `migrations` to `database` in one transaction, without writing a backup.
void apply_migrations(SQLite::Database& database, std::span<const char* const> migrations);

}  // namespace hearsay::db
