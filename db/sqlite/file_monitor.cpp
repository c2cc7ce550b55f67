#include "db/sqlite/file_monitor.h"

#include <thread>

#include <SQLiteCpp/Backup.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include "db/errors.h"
#include "db/sqlite/backup.h"
#include "db/sqlite/schema.h"
#include "shared/core/files.h"

namespace hearsay::db {
namespace {

// The maximum number of attempts to read the main file, which another connection's checkpoint can
// make temporarily inconsistent.
constexpr int max_main_file_reads = 10;
constexpr auto main_file_read_interval = 50ms;

constexpr int final_checkpoint_timeout_ms = 500;

bool is_unmodified(const struct stat& a, const struct stat& b) {
  return a.st_size == b.st_size && a.st_ctim.tv_sec == b.st_ctim.tv_sec &&
         a.st_ctim.tv_nsec == b.st_ctim.tv_nsec;
}

// Returns whether the header of `database` specifies WAL mode. Reads through SQLite's own file
// descriptor, because closing a second descriptor would release SQLite's POSIX locks.
bool has_wal_header(const SQLite::Database& database) {
  constexpr int write_version_offset = 18;
  constexpr std::uint8_t wal_version = 2;
  sqlite3_file* file = nullptr;
  std::uint8_t version = 0;
  sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  return file->pMethods->xRead(file, &version, 1, write_version_offset) == SQLITE_OK &&
         version == wal_version;
}

// Runs a checkpoint in `mode`. Returns whether every frame of the write-ahead log has been copied
// to the main file.
bool try_checkpoint(const SQLite::Database& database, int mode) {
  int frame_count = -1;
  int copied_count = -1;
  const int result =
      sqlite3_wal_checkpoint_v2(database.getHandle(), nullptr, mode, &frame_count, &copied_count);
  return (result == SQLITE_OK || result == SQLITE_BUSY) && frame_count >= 0 &&
         copied_count == frame_count;
}

}  // namespace

FileMonitor::FileMonitor(std::filesystem::path path, StatementCache& sql)
    : sql_{sql}, seed_{sql.query_integer("SELECT seed FROM world").value()} {
  // SQLite creates the WAL beside a symlink's target.
  path = std::filesystem::canonical(path);
  paths_ = {path.string(), path.string() + "-wal", path.string() + "-shm"};
  try_checkpoint(sql_.get_database(), SQLITE_CHECKPOINT_PASSIVE);
  for (std::size_t index = 0; index < paths_.size(); ++index) {
    if (stat(paths_.at(index).c_str(), &statuses_.at(index)) != 0) {
      throw StorageError{paths_.at(index) + " was deleted while the server was starting"};
    }
  }
  checkpoint_serial_ = read_main_file().value_or(MainFileVersion{}).checkpoint_serial;
}

void FileMonitor::verify() {
  const FileState main_state = inspect_main_file();
  if (main_state != FileState::intact || !is_still_linked(1) || !is_still_linked(2)) {
    recover_and_throw(main_state);
  }
}

void FileMonitor::update_serial() {
  if (std::exchange(needs_new_serial_, false)) {
    sql_.execute("UPDATE world SET checkpoint_serial = checkpoint_serial + 1");
  }
}

void FileMonitor::flush_to_main_file() {
  verify();
  sql_.get_database().setBusyTimeout(final_checkpoint_timeout_ms);
  if (try_checkpoint(sql_.get_database(), SQLITE_CHECKPOINT_TRUNCATE)) {
    return;
  }

  // Another connection is in a read transaction and needs the old pages, so the main file is
  // replaced with a copy. The copy has the same pages as the write-ahead log, so a crash before the
  // log is deleted is harmless.
  copy_pages_to(paths_[0]);
  discard_wal();
}

// Returns the state of the main file. A checkpoint also modifies the file, but never decreases its
// checkpoint serial.
FileMonitor::FileState FileMonitor::inspect_main_file() {
  struct stat status{};
  if (stat(paths_[0].c_str(), &status) != 0 || status.st_ino != statuses_[0].st_ino ||
      status.st_dev != statuses_[0].st_dev) {
    return FileState::unlinked;
  }
  if (is_unmodified(status, std::exchange(statuses_[0], status))) {
    return FileState::intact;
  }

  std::optional<MainFileVersion> version = read_main_file();
  for (int attempt_count = 1; !version && attempt_count < max_main_file_reads; ++attempt_count) {
    std::this_thread::sleep_for(main_file_read_interval);
    version = read_main_file();
  }
  if (!version || version->seed != seed_ || version->checkpoint_serial < checkpoint_serial_ ||
      !has_wal_header(sql_.get_database())) {
    return is_still_linked(0) ? FileState::overwritten : FileState::unlinked;
  }
  checkpoint_serial_ = version->checkpoint_serial;
  needs_new_serial_ = true;
  return FileState::intact;
}

// Returns the seed and checkpoint serial of the main file, or nullopt on failure. After a partial
// checkpoint, the size in the header can exceed the file size; `writable_schema` suppresses the
// resulting error.
std::optional<FileMonitor::MainFileVersion> FileMonitor::read_main_file() const {
  try {
    SQLite::Database main_file = open_main_file(paths_[0]);
    main_file.exec("PRAGMA writable_schema = ON");
    SQLite::Statement row{main_file, "SELECT * FROM world"};
    if (!row.executeStep()) {
      return std::nullopt;
    }
    return MainFileVersion{
        row.getColumn("seed").getInt64(),
        has_column(row, "checkpoint_serial") ? row.getColumn("checkpoint_serial").getInt64() : 0};
  } catch (const SQLite::Exception&) {
    return std::nullopt;
  }
}

bool FileMonitor::is_still_linked(std::size_t index) const {
  struct stat status{};
  return stat(paths_.at(index).c_str(), &status) == 0 &&
         status.st_ino == statuses_.at(index).st_ino && status.st_dev == statuses_.at(index).st_dev;
}

void FileMonitor::copy_pages_to(const std::filesystem::path& destination) {
  const TemporaryFile temporary_file{destination, FileAccess::owner_only};
  {
    SQLite::Database copy{temporary_file.get_path().string(), SQLite::OPEN_READWRITE};
    if (SQLite::Backup{copy, sql_.get_database()}.executeStep() != SQLITE_DONE) {
      throw StorageError{"the database is locked, so it cannot be copied to " +
                         destination.string()};
    }
  }
  temporary_file.commit_durably();
}

// Deletes the write-ahead log, which SQLite would otherwise apply to the next file opened at this
// path.
void FileMonitor::discard_wal() {
  sqlite3_db_config(sql_.get_database().getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  for (const std::size_t index : {1, 2}) {
    if (std::error_code ignored_error; is_still_linked(index)) {
      std::filesystem::remove(paths_.at(index), ignored_error);
    }
  }
}

void FileMonitor::recover_and_throw(FileState main_state) {
  std::string remedy = "restore it from a backup";
  try {
    sql_.get_database().setBusyTimeout(final_checkpoint_timeout_ms);
    if (main_state == FileState::intact) {
      const bool is_flushed = try_checkpoint(sql_.get_database(), SQLITE_CHECKPOINT_FULL);
      if (!is_flushed) {
        copy_pages_to(paths_[0]);
      }
      remedy = "all data is saved in the main file, so start the server again";
    } else if (main_state == FileState::unlinked) {
      // The file may only have been renamed.
      try_checkpoint(sql_.get_database(), SQLITE_CHECKPOINT_FULL);
      if (std::filesystem::exists(std::filesystem::path{paths_[0]}.parent_path())) {
        const std::string copy = fmt::format("{}.recovered-{}", paths_[0],
                                             format_timestamp(std::chrono::system_clock::now()));
        copy_pages_to(copy);
        remedy = "its contents were recovered to " + copy + ", which can be restored";
      }
    }
  } catch (const std::runtime_error& error) {
    remedy += fmt::format(" (it could not be recovered: {})", error.what());
  }
  discard_wal();
  throw StorageError{fmt::format("{}{} was deleted or replaced while in use; {}", paths_[0],
                                 main_state == FileState::intact ? "-wal or -shm" : "", remedy)};
}

}  // namespace hearsay::db
