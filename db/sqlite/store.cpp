#include "db/sqlite/store.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include <sqlite3.h>

#include "db/accounts/account_repository.h"
#include "db/sqlite/file_monitor.h"
#include "db/sqlite/schema.h"
#include "db/tables/load_records.h"
#include "db/tables/save_records.h"
#include "shared/core/check.h"
#include "shared/core/files.h"

namespace hearsay::db {
namespace {

constexpr auto lock_poll_interval = 5ms;
constexpr int lock_polls_before_report = 1s / lock_poll_interval;

// The size to which the write-ahead log is truncated after it has grown during a backup.
constexpr int journal_size_limit_bytes = 16 << 20;

// Returns whether `error` is a storage failure. Any other error code indicates a bug in one of
// Hearsay's statements.
bool is_storage_failure(const SQLite::Exception& error) {
  constexpr std::array codes{SQLITE_PERM,    SQLITE_BUSY,  SQLITE_READONLY, SQLITE_IOERR,
                             SQLITE_CORRUPT, SQLITE_FULL,  SQLITE_CANTOPEN, SQLITE_PROTOCOL,
                             SQLITE_NOTADB,  SQLITE_NOLFS, SQLITE_NOMEM};
  return std::ranges::count(codes, error.getErrorCode() & 0xff) > 0;
}

std::string prepare_database_file(const std::filesystem::path& path) {
  if (std::filesystem::exists(path)) {
    validate_database(path, get_migrations());
  } else if (path != Store::in_memory_path) {
    // SQLite creates -wal and -shm with the permissions of `path`.
    write_private_file(path, {});
  }
  return path.string();
}

}  // namespace

class Store::Impl {
 public:
  Impl(const std::filesystem::path& path, std::function<void()> on_wait)
      : on_lock_wait{std::move(on_wait)},
        database{prepare_database_file(path), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX} {
    sqlite3_busy_handler(
        database.getHandle(),
        [](void* self, int count) {
          return static_cast<Impl*>(self)->wait_for_lock(count) ? 1 : 0;
        },
        this);
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    // Overwrites deleted rows, so that no data of an erased player remains in the file.
    database.exec("PRAGMA secure_delete = ON");
    database.exec("PRAGMA journal_size_limit = " + std::to_string(journal_size_limit_bytes));
    migrate_database(database, get_migrations());
  }

  // Returns whether to retry the lock after `poll_count` attempts.
  [[nodiscard]] bool wait_for_lock(int poll_count) const {
    if (is_truncating_wal || is_lock_wait_cancelled) {
      return false;
    }
    if (poll_count == lock_polls_before_report && on_lock_wait) {
      on_lock_wait();
    }
    std::this_thread::sleep_for(lock_poll_interval);
    return true;
  }

  CommitResult run_job(const Job& job) {
    CommitResult result;
    for (const RecordChange& change : job.changes) {
      save_change(sql, ledger, change);
    }
    for (const SignInRequest& request : job.sign_ins) {
      result.sign_in_results.push_back(accounts.sign_in(request));
    }
    for (const LoadRequest& request : job.loads) {
      result.load_results.push_back(
          {request.request_id, accounts.try_load_character(request.account)});
    }
    for (const AccountTask& task : job.account_tasks) {
      task(accounts);
    }
    return result;
  }

  // Truncates the write-ahead log without waiting for readers, which could delay every commit. On
  // failure, the next commit retries.
  void try_truncate_wal() {
    HEARSAY_CHECK(!sql.is_in_transaction());
    is_truncating_wal = true;
    accounts.get_eraser().needs_wal_truncation =
        sqlite3_wal_checkpoint_v2(database.getHandle(), nullptr, SQLITE_CHECKPOINT_TRUNCATE,
                                  nullptr, nullptr) != SQLITE_OK;
    is_truncating_wal = false;
  }

  void verify_files() {
    if (file_monitor) {
      file_monitor->verify();
    }
  }

  std::function<std::int64_t()> clock;
  std::function<void()> on_lock_wait;
  std::atomic<bool> is_lock_wait_cancelled = false;
  bool is_truncating_wal = false;

  SQLite::Database database;
  StatementCache sql{database};
  AccountRepository accounts{sql};
  LedgerWriter ledger{sql};
  std::optional<FileMonitor> file_monitor;  // Nullopt for an in-memory database.
};

Store::Store(const std::filesystem::path& path, const CryptoKey& new_secret, std::uint64_t new_seed,
             std::function<void()> on_lock_wait)
    : impl_{std::make_unique<Impl>(path, std::move(on_lock_wait))} {
  SQLite::Transaction transaction{impl_->database, SQLite::TransactionBehavior::IMMEDIATE};
  impl_->accounts.index_names();
  impl_->sql.execute("INSERT OR IGNORE INTO world (id, seed, secret_key) VALUES (0, ?, ?)",
                     new_seed, new_secret);
  transaction.commit();

  // A crash may have occurred between an erasure and the log truncation that follows it.
  impl_->try_truncate_wal();
  if (path != in_memory_path) {
    impl_->file_monitor.emplace(path, impl_->sql);
  }
}

Store::~Store() = default;

void Store::set_clock(std::function<std::int64_t()> clock) {
  impl_->clock = std::move(clock);
  impl_->database.createFunction(
      "unixepoch", 0, false, impl_.get(),
      [](sqlite3_context* context, int /*count*/, sqlite3_value** /*arguments*/) {
        sqlite3_result_int64(context, static_cast<Impl*>(sqlite3_user_data(context))->clock());
      });
}

CryptoKey Store::get_secret_key() {
  const std::optional<CryptoKey> key = read_secret_key(impl_->sql);
  if (!key) {
    throw std::runtime_error{"the server's key is damaged; restore world.db from a backup"};
  }
  return *key;
}

SavedWorld Store::load_world() {
  return load_saved_world(impl_->sql);
}

bool Store::has_pending_erasure() {
  return impl_->sql.has_row("SELECT 1 FROM erasures WHERE pending_name IS NOT NULL");
}

std::vector<CommitResult> Store::commit(std::span<const Job> jobs) {
  HEARSAY_CHECK(!impl_->sql.is_in_transaction());  // An account task must not commit.
  std::vector<CommitResult> results;
  impl_->verify_files();
  try {
    // IMMEDIATE is required, because a deferred transaction that has already read does not wait for
    // the write lock.
    SQLite::Transaction transaction{impl_->database, SQLite::TransactionBehavior::IMMEDIATE};
    impl_->ledger.begin_transaction(ledger_retention);
    if (impl_->file_monitor) {
      impl_->file_monitor->update_serial();
    }
    for (const Job& job : jobs) {
      results.push_back(impl_->run_job(job));
    }
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    impl_->verify_files();
    if (is_storage_failure(error)) {
      throw StorageError{error.what()};
    }
    throw;
  }

  impl_->verify_files();
  if (impl_->accounts.get_eraser().needs_wal_truncation) {
    impl_->try_truncate_wal();
  }
  return results;
}

void Store::cancel_lock_waits() {
  impl_->is_lock_wait_cancelled = true;
}

void Store::flush_to_main_file() {
  try {
    if (impl_->file_monitor) {
      impl_->file_monitor->flush_to_main_file();
    }
  } catch (const std::runtime_error& error) {
    throw StorageError{error.what()};
  }
}

}  // namespace hearsay::db
