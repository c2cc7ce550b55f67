#include "server/runtime/data_directory.h"

#include <algorithm>
#include <ranges>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "db/sqlite/schema.h"
#include "server/runtime/backup_scheduler.h"
#include "shared/core/clock.h"

namespace hearsay::runtime {

DataDirectory::DataDirectory(std::filesystem::path path)
    : path_{std::move(path)}, descriptor_{open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)} {
  if (descriptor_ < 0) {
    throw std::system_error{errno, std::generic_category(),
                            fmt::format("cannot open the data directory {}", path_.string())};
  }
}

DataDirectory::~DataDirectory() {
  close(descriptor_);
}

void DataDirectory::acquire_lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error{
        fmt::format("another server is using {}; stop it, or choose another directory with --data",
                    path_.string())};
  }
}

void DataDirectory::wait_for_lock_release() const {
  for (const Time deadline = read_clock() + 10s; read_clock() < deadline;
       std::this_thread::sleep_for(20ms)) {
    if (flock(descriptor_, LOCK_SH | LOCK_NB) == 0) {
      flock(descriptor_, LOCK_UN);
      return;
    }
  }
}

void DataDirectory::check_database_not_lost(const std::filesystem::path& backup_directory) const {
  const auto has_content = [](const std::filesystem::path& path) {
    return exists(path) && !is_empty(path);
  };
  if (has_content(get_database_path()) && db::has_world(get_database_path())) {
    return;
  }

  std::vector<std::filesystem::path> copies = list_database_copies(get_database_path());
  for (const std::filesystem::path& directory : {backup_directory, path_ / "backups"}) {
    std::error_code ignored_error;
    for (const auto& entry : std::filesystem::directory_iterator{directory, ignored_error}) {
      if (entry.path().extension() == ".db" && entry.path() != get_database_path()) {
        copies.push_back(entry.path());
      }
    }
  }
  const bool has_orphaned_wal =
      !has_content(get_database_path()) && has_content(get_database_path().string() + "-wal");
  if (copies.empty() && !has_content(get_logs_path()) && !has_content(get_recordings_path()) &&
      !has_orphaned_wal) {
    return;
  }

  const auto newest_copy = std::ranges::max_element(
      copies, {}, [](const auto& copy) { return std::pair{last_write_time(copy), copy}; });
  const auto scheduled_backups = list_backups(backup_directory);
  const bool is_scheduled =
      newest_copy != copies.end() &&
      std::ranges::count(std::views::values(scheduled_backups), *newest_copy) > 0;
  throw std::runtime_error{fmt::format(
      "{} {}, but a world has been served from here; {}, or, to start a new world, choose another "
      "data directory and backup_folder",
      get_database_path().string(),
      exists(get_database_path()) ? "is damaged: it is empty" : "is missing",
      newest_copy == copies.end()
          ? "put it back or restore it from a backup"
          : fmt::format(
                "restore the newest backup with `hearsay admin restore {}`",
                (is_scheduled ? scheduled_backups.rbegin()->second : *newest_copy).string()))};
}

std::string DataDirectory::get_admin_socket_path() const {
  return fmt::format("/proc/self/fd/{}/admin.sock", descriptor_);
}

}  // namespace hearsay::runtime
