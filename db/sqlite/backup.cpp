#include "db/sqlite/backup.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/chrono.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "db/accounts/access_carry_over.h"
#include "db/sqlite/schema.h"
#include "db/sqlite/statement_cache.h"
#include "shared/core/files.h"

namespace hearsay::db {
namespace {

namespace fs = std::filesystem;

// Writes a verified copy of `source` to `file`. The callback `open` opens `source`.
void copy_database(const fs::path& source, SQLite::Database (*open)(const fs::path&),
                   const TemporaryFile& file, const std::stop_token& stop_token = {}) {
  try {
    const SQLite::Database original = open(source);
    const std::stop_callback stop_copying{stop_token,
                                          [&] { sqlite3_interrupt(original.getHandle()); }};
    vacuum_into(original, file.get_path());

    SQLite::Database copy{file.get_path().string()};
    const std::stop_callback stop_checking{stop_token,
                                           [&] { sqlite3_interrupt(copy.getHandle()); }};
    StatementCache copy_sql{copy};
    if (copy.execAndGet("PRAGMA integrity_check(1)").getString() != "ok" ||
        !copy.tableExists("world") || !read_secret_key(copy_sql)) {
      throw std::runtime_error{source.string() +
                               " is damaged or contains no world; use another database or backup"};
    }
  } catch (const SQLite::Exception& error) {
    throw std::runtime_error{fmt::format("cannot copy {} to {}: {}", source.string(),
                                         file.get_path().parent_path().string(), error.what())};
  }
}

// When running as root, assigns `file` to the owner of its directory, so that the server's user can
// still open `file`.
void assign_to_directory_owner(const fs::path& file) {
  struct stat directory{};
  if (geteuid() == 0 && (stat(file.parent_path().c_str(), &directory) != 0 ||
                         chown(file.c_str(), directory.st_uid, directory.st_gid) != 0)) {
    throw std::system_error{errno, std::generic_category(), "cannot write " + file.string()};
  }
}

// Applies the access records of `database` to `restored`, and returns a summary.
std::string carry_over_access_from_file(const fs::path& database, const fs::path& restored) {
  if (!has_world(database)) {
    return "There was no database to carry bans, revocations and erasures over from.";
  }
  try {
    // `database` must not be modified, so an older schema version is migrated in a copy.
    const TemporaryFile migration_file{database, FileAccess::owner_only};
    SQLite::Database current = open_without_side_effects(database);
    if (get_schema_version(current) < std::ssize(get_migrations())) {
      SQLite::Database copy{migration_file.get_path().string(), SQLite::OPEN_READWRITE};
      SQLite::Backup{copy, current}.executeStep();
      current = std::move(copy);
      apply_migrations(current, get_migrations());
    }
    SQLite::Database target{restored.string(), SQLite::OPEN_READWRITE};
    return carry_over_access(current, target);
  } catch (const SQLite::Exception& error) {
    if (const int code = error.getErrorCode();
        code != SQLITE_CORRUPT && code != SQLITE_NOTADB && code != SQLITE_ERROR) {
      throw;
    }
    return fmt::format(
        "The old database cannot be read ({}), so repeat any ban, revocation or erasure that is "
        "newer than the backup.",
        error.what());
  }
}

void try_checkpoint_wal(const fs::path& database) {
  try {
    SQLite::Database{database.string(), SQLite::OPEN_READWRITE}.exec(
        "PRAGMA wal_checkpoint(TRUNCATE)");
  } catch (const SQLite::Exception&) {
    return;  // The write-ahead log of a corrupt database is left unchanged.
  }
}

}  // namespace

std::string format_timestamp(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

bool is_same_world(StatementCache& first, StatementCache& second) {
  const std::optional<CryptoKey> key = read_secret_key(first);
  return key && key == read_secret_key(second);
}

void create_backup(const fs::path& database, const fs::path& copy,
                   const std::stop_token& stop_token) {
  const std::string database_path = fs::weakly_canonical(database);
  if (const std::string backup_path = fs::weakly_canonical(copy);
      backup_path == database_path || backup_path.starts_with(database_path + '-') ||
      fs::exists(copy.string() + "-wal") || (fs::exists(copy) && !fs::is_regular_file(copy))) {
    throw std::runtime_error{
        copy.string() +
        " belongs to an open database or is not a regular file; choose another backup path"};
  }

  const TemporaryFile file{copy, FileAccess::owner_only};
  copy_database(
      database,
      [](const fs::path& path) {
        return SQLite::Database{path.string(), SQLite::OPEN_READONLY, lock_timeout_ms};
      },
      file, stop_token);
  file.commit_durably();
}

std::string restore_backup(const fs::path& copy, const fs::path& database,
                           const fs::path& displaced_path) {
  if (!fs::is_regular_file(copy)) {
    throw std::runtime_error{"the backup " + copy.string() +
                             " does not exist or is not a regular file; check the path"};
  }
  validate_database(copy, get_migrations());

  const TemporaryFile file{database, FileAccess::owner_only};
  copy_database(copy, open_without_side_effects, file);
  std::string summary = carry_over_access_from_file(database, file.get_path());
  assign_to_directory_owner(file.get_path());

  // The old database stays at its path until the final rename, so that a crash never leaves an
  // empty world.
  if (fs::exists(database)) {
    try_checkpoint_wal(database);
    fs::create_hard_link(database, displaced_path);
  }
  for (const char* suffix : {"-wal", "-shm"}) {
    if (fs::exists(database.string() + suffix)) {
      fs::rename(database.string() + suffix, displaced_path.string() + suffix);
    }
  }
  file.commit_durably();
  return summary;
}

}  // namespace hearsay::db
