#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/runtime/observability/log.h"
#include "server/session/sessions.h"

namespace hearsay::runtime {

struct BackupPolicy {
  std::filesystem::path database_path;
  std::filesystem::path directory;
  // The interval between scheduled backups; 0 disables them.
  std::chrono::minutes interval{};
  std::size_t max_backup_count = 1;
  std::uintmax_t reserve_bytes = 0;
};

// Returns the scheduled backups in `directory`, keyed by creation time. The directory need not
// exist.
std::map<std::chrono::sys_seconds, std::filesystem::path> list_backups(
    const std::filesystem::path& directory);

// Returns the database copies that an upgrade, restore or recovery created in the directory of
// `database_path`.
std::vector<std::filesystem::path> list_database_copies(const std::filesystem::path& database_path);

// Applies the database's player erasures to the files from `list_backups` and
// `list_database_copies`. Returns an error message for each file that could not be updated.
std::vector<std::string> erase_from_copies(const BackupPolicy& policy);

// Creates a backup unless the newest one is younger than `policy.interval`, and then deletes the
// oldest backups beyond `policy.max_backup_count`. Returns the time of the newest backup. Throws if
// a backup is due and cannot be created.
std::chrono::sys_seconds create_backup_if_due(const BackupPolicy& policy,
                                              std::chrono::sys_seconds now,
                                              const std::stop_token& stop_token = {});

// Creates backups according to a `BackupPolicy` on a dedicated thread. The schedule is derived from
// the files in the backup directory, so it is unaffected by server restarts.
class BackupScheduler {
 public:
  BackupScheduler(BackupPolicy policy, session::LogCallback log_callback);

  // Returns the Unix time of the newest backup, the start time if there is no backup yet, or
  // nullopt if backups are disabled.
  [[nodiscard]] std::optional<std::int64_t> get_last_backup_time() const;

  // `request_erasure` makes the backup thread call `erase_from_copies`, and then `on_done` with the
  // errors.
  using ErasureCallback = std::function<void(const std::vector<std::string>&)>;
  void request_erasure(ErasureCallback on_done);

 private:
  void run_loop(const std::stop_token& stop_token);
  void run_erasures(const std::vector<ErasureCallback>& callbacks) const;
  std::chrono::seconds run_backup(const std::stop_token& stop_token);

  BackupPolicy policy_;
  session::LogCallback log_callback_;
  std::atomic<std::int64_t> last_backup_time_ = 0;

  std::mutex mutex_;
  std::condition_variable_any request_condition_;
  std::vector<ErasureCallback> erasure_callbacks_;
  std::jthread thread_;
};

}  // namespace hearsay::runtime
