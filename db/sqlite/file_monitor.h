#pragma once

// Monitors the database files, because SQLite continues to write to a deleted or replaced file
// without reporting an error.

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include <sys/stat.h>

#include "db/sqlite/statement_cache.h"

namespace hearsay::db {

// Detects when the files of an open WAL-mode database have been deleted, replaced or overwritten.
class FileMonitor {
 public:
  // Starts monitoring `path`, which must already contain a world. `sql` is the connection to
  // `path`.
  FileMonitor(std::filesystem::path path, StatementCache& sql);

  // Throws a StorageError if one of the database's files has been deleted or replaced, or if the
  // main file has been overwritten. Before throwing, recovers as much of the open database as
  // possible, and ensures that closing the connection will not corrupt a replacement file. Must be
  // called outside any transaction.
  void verify();

  // Increments the stored checkpoint serial if a checkpoint has occurred. Must be called within
  // each transaction.
  void update_serial();

  // Writes all committed data to the main file, even if other connections are open.
  void flush_to_main_file();

 private:
  enum class FileState : std::uint8_t { intact, unlinked, overwritten };
  struct MainFileVersion {
    std::int64_t seed = 0;
    std::int64_t checkpoint_serial = 0;
  };

  [[nodiscard]] FileState inspect_main_file();
  [[nodiscard]] std::optional<MainFileVersion> read_main_file() const;
  [[nodiscard]] bool is_still_linked(std::size_t index) const;
  void copy_pages_to(const std::filesystem::path& destination);
  void discard_wal();
  [[noreturn]] void recover_and_throw(FileState main_state);

  StatementCache& sql_;
  std::array<std::string, 3> paths_;  // The main file, the write-ahead log and its index.
  std::array<struct stat, 3> statuses_{};
  std::int64_t seed_ = 0;
  // The highest serial that has been read from the main file.
  std::int64_t checkpoint_serial_ = 0;
  bool needs_new_serial_ = true;
};

}  // namespace hearsay::db
