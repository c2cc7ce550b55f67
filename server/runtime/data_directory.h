#pragma once

#include <filesystem>
#include <string>

namespace hearsay::runtime {

inline std::filesystem::path make_database_path(const std::filesystem::path& data_directory) {
  return data_directory / "world.db";
}

// The directory that holds one world's database, recordings, logs and admin socket.
class DataDirectory {
 public:
  // Opens the directory at `path`. Throws if it cannot be opened.
  explicit DataDirectory(std::filesystem::path path);
  DataDirectory(const DataDirectory&) = delete;
  DataDirectory& operator=(const DataDirectory&) = delete;
  ~DataDirectory();

  // Takes an exclusive lock on the directory for the lifetime of this object. Throws if another
  // server holds the lock.
  void acquire_lock() const;

  // Blocks until no server holds the lock, or until a timeout that is longer than a normal
  // shutdown.
  void wait_for_lock_release() const;

  // Throws if the database has no world but files in this directory or `backup_directory` show that
  // a world existed. Starting a new world would release the existing players' names and replace the
  // existing backups.
  void check_database_not_lost(const std::filesystem::path& backup_directory) const;

  [[nodiscard]] std::filesystem::path get_database_path() const {
    return make_database_path(path_);
  }
  [[nodiscard]] std::filesystem::path get_recordings_path() const { return path_ / "recordings"; }

  [[nodiscard]] std::filesystem::path get_logs_path() const { return path_ / "logs"; }

  // Returns the admin socket's path under /proc/self/fd, because a Unix socket path is limited to
  // 107 bytes.
  [[nodiscard]] std::string get_admin_socket_path() const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace hearsay::runtime
