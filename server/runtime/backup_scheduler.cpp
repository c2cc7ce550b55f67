#include "server/runtime/backup_scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <map>
#include <mutex>
#include <ranges>

#include <fmt/core.h>

#include "db/accounts/player_eraser.h"
#include "db/sqlite/backup.h"
#include "shared/core/files.h"

namespace hearsay::runtime {
namespace {

using std::chrono::sys_seconds;
using std::chrono::system_clock;

// The delay before the first backup. It prevents a server that fails at startup from rotating out
// valid backups.
constexpr auto initial_backup_delay = 30s;
constexpr auto backup_retry_interval = 10min;

// Parses a name that starts with world-TIME.db. Returns the time and the remaining suffix, or
// nullopt for any other name.
std::optional<std::pair<sys_seconds, std::string>> parse_backup_name(const std::string& name) {
  std::tm time{};
  const char* suffix = strptime(name.c_str(), "world-%Y%m%dT%H%M%SZ.db", &time);
  if (suffix == nullptr) {
    return std::nullopt;
  }
  return {{sys_seconds{std::chrono::seconds{timegm(&time)}}, suffix}};
}

// Deletes the incomplete backups that a crash can leave in `directory`.
void delete_temporary_files(const std::filesystem::path& directory) {
  for (const auto& entry : std::filesystem::directory_iterator{directory}) {
    if (const auto name = parse_backup_name(entry.path().filename());
        name && name->second.contains(TemporaryFile::extension)) {
      std::filesystem::remove(entry.path());
    }
  }
}

}  // namespace

// Files not named world-TIME.db belong to the operator, and are not listed.
std::map<sys_seconds, std::filesystem::path> list_backups(const std::filesystem::path& directory) {
  std::map<sys_seconds, std::filesystem::path> backups;
  std::error_code ignored_error;
  for (const auto& entry : std::filesystem::directory_iterator{directory, ignored_error}) {
    if (const auto name = parse_backup_name(entry.path().filename());
        name && name->second.empty()) {
      backups[name->first] = entry.path();
    }
  }
  return backups;
}

std::vector<std::filesystem::path> list_database_copies(
    const std::filesystem::path& database_path) {
  std::vector<std::filesystem::path> copies;
  std::error_code ignored_error;
  for (const auto& entry :
       std::filesystem::directory_iterator{database_path.parent_path(), ignored_error}) {
    const std::string extension = entry.path().extension();
    const auto has_prefix = [&](const char* prefix) { return extension.starts_with(prefix); };
    if (entry.path().stem() == database_path.filename() &&
        std::ranges::count(extension, '-') == 1 &&
        std::ranges::any_of(std::array{".version-", ".before-", ".recovered-"}, has_prefix)) {
      copies.push_back(entry.path());
    }
  }
  std::ranges::sort(copies);
  return copies;
}

std::vector<std::string> erase_from_copies(const BackupPolicy& policy) {
  std::vector<std::filesystem::path> copies = list_database_copies(policy.database_path);
  std::ranges::copy(std::views::values(list_backups(policy.directory)), std::back_inserter(copies));

  std::vector<std::string> errors;
  for (const std::filesystem::path& copy : copies) {
    try {
      db::erase_from_copy(policy.database_path, copy);
    } catch (const std::runtime_error& error) {
      errors.push_back(
          fmt::format("cannot erase players from {} ({}); delete that file to complete the erasure",
                      copy.string(), error.what()));
    }
  }
  return errors;
}

sys_seconds create_backup_if_due(const BackupPolicy& policy, sys_seconds now,
                                 const std::stop_token& stop_token) {
  create_private_directory(policy.directory);
  delete_temporary_files(policy.directory);
  auto earlier_backups = list_backups(policy.directory);

  // Ignore backups with future timestamps, caused by clock skew, so that they do not postpone the
  // next backup.
  earlier_backups.erase(earlier_backups.upper_bound(now), earlier_backups.end());
  if (!earlier_backups.empty() && now - earlier_backups.rbegin()->first < policy.interval) {
    return earlier_backups.rbegin()->first;
  }

  const std::uintmax_t available_bytes = std::filesystem::space(policy.directory).available;
  const std::uintmax_t required_bytes =
      policy.reserve_bytes + std::filesystem::file_size(policy.database_path);
  if (available_bytes < required_bytes) {
    throw std::runtime_error{fmt::format(
        "cannot create a backup in {}: {} bytes are free, {} are required (database size plus "
        "reserve_megabytes)",
        policy.directory.string(), available_bytes, required_bytes)};
  }
  db::create_backup(policy.database_path,
                    policy.directory / fmt::format("world-{}.db", db::format_timestamp(now)),
                    stop_token);
  for (; earlier_backups.size() >= policy.max_backup_count;
       earlier_backups.erase(earlier_backups.begin())) {
    std::filesystem::remove(earlier_backups.begin()->second);
  }
  return now;
}

BackupScheduler::BackupScheduler(BackupPolicy policy, session::LogCallback log_callback)
    : policy_{std::move(policy)}, log_callback_{std::move(log_callback)} {
  const auto now = std::chrono::floor<std::chrono::seconds>(system_clock::now());
  const auto existing_backups = list_backups(policy_.directory);
  const auto first_future_backup = existing_backups.upper_bound(now);
  last_backup_time_ =
      (first_future_backup == existing_backups.begin() ? now
                                                       : std::prev(first_future_backup)->first)
          .time_since_epoch()
          .count();
  thread_ = std::jthread{std::bind_front(&BackupScheduler::run_loop, this)};
}

std::optional<std::int64_t> BackupScheduler::get_last_backup_time() const {
  return policy_.interval > 0min ? std::optional{last_backup_time_.load()} : std::nullopt;
}

void BackupScheduler::request_erasure(ErasureCallback on_done) {
  {
    const std::scoped_lock lock{mutex_};
    erasure_callbacks_.push_back(std::move(on_done));
  }
  request_condition_.notify_one();
}

void BackupScheduler::run_loop(const std::stop_token& stop_token) {
  constexpr auto disabled_delay = std::chrono::days{365};
  auto next_backup_time = std::chrono::steady_clock::now() + initial_backup_delay;
  while (true) {
    std::unique_lock lock{mutex_};
    request_condition_.wait_until(lock, stop_token, next_backup_time,
                                  [&] { return !erasure_callbacks_.empty(); });
    const std::vector<ErasureCallback> callbacks = std::exchange(erasure_callbacks_, {});
    lock.unlock();

    if (stop_token.stop_requested()) {
      return;
    }
    if (!callbacks.empty()) {
      run_erasures(callbacks);
    } else {
      const std::chrono::seconds delay =
          policy_.interval > 0min ? run_backup(stop_token) : disabled_delay;
      next_backup_time = std::chrono::steady_clock::now() + delay;
    }
  }
}

void BackupScheduler::run_erasures(const std::vector<ErasureCallback>& callbacks) const {
  const std::vector<std::string> errors = erase_from_copies(policy_);
  for (const std::string& error : errors) {
    log_callback_({"erase", error, LogEntry::Level::error});
  }
  for (const ErasureCallback& callback : callbacks) {
    callback(errors);
  }
}

// Creates a backup if one is due, and returns the delay until the next attempt.
std::chrono::seconds BackupScheduler::run_backup(const std::stop_token& stop_token) {
  try {
    const auto now = std::chrono::floor<std::chrono::seconds>(system_clock::now());
    const sys_seconds newest_backup_time = create_backup_if_due(policy_, now, stop_token);
    last_backup_time_ = newest_backup_time.time_since_epoch().count();
    if (newest_backup_time == now) {
      log_callback_({"backup", "a backup was made in " + policy_.directory.string()});
    }
    return newest_backup_time + policy_.interval - now;
  } catch (const std::exception& error) {
    log_callback_(
        {"backup", std::string{"no backup was made: "} + error.what(), LogEntry::Level::error});
    return std::min(policy_.interval, backup_retry_interval);
  }
}

}  // namespace hearsay::runtime
