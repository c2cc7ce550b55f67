#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "db/errors.h"
#include "db/jobs.h"

namespace hearsay::db {

// A world's database. The class is not thread-safe, and every failure throws an exception.
class Store {
 public:
  // Opens `path`, and creates or migrates the database. A new world uses `new_secret` and
  // `new_seed`. Whenever another process holds the write lock, the store waits, and calls
  // `on_lock_wait` once if the wait reaches one second.
  Store(const std::filesystem::path& path, const CryptoKey& new_secret, std::uint64_t new_seed,
        std::function<void()> on_lock_wait = {});
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  static constexpr const char* in_memory_path = ":memory:";

  // Replaces the system clock with `clock`, which returns Unix time in seconds.
  void set_clock(std::function<std::int64_t()> clock);

  CryptoKey get_secret_key();
  SavedWorld load_world();
  bool has_pending_erasure();

  // Runs `jobs` in order in one durable transaction, and returns one result per job. Throws a
  // StorageError if the disk fails, or if the file has been deleted or replaced. Any other
  // exception indicates a bug.
  std::vector<CommitResult> commit(std::span<const Job> jobs);

  // Makes all current and future waits for the write lock fail. Thread-safe.
  void cancel_lock_waits();

  // Writes all committed data to the main file. No commit may follow.
  void flush_to_main_file();

  static constexpr std::chrono::days default_ledger_retention{90};
  // The retention period of ledger rows. Older rows are deleted.
  std::chrono::days ledger_retention = default_ledger_retention;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace hearsay::db
