#pragma once

// Erases players. The account is deleted immediately. Its ledger, and its name in other accounts'
// rows, are erased in time slices, because that work can be long enough to delay all commits.

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

#include "db/records/redaction.h"

namespace hearsay::db {

class StatementCache;

inline constexpr std::chrono::milliseconds erasure_slice_duration{4};

// Erases accounts incrementally. Call its methods only within a transaction.
class PlayerEraser {
 public:
  struct Progress {
    std::optional<Redaction> completed_redaction;  // The erasure that this slice completed, if any.
    bool is_idle = false;                          // True if no erasure is pending.
    // True if the write-ahead log contains no page from before an erasure.
    bool is_wal_truncated = false;
  };

  explicit PlayerEraser(StatementCache& sql) : sql_{sql} {}

  // Deletes `redaction.account`, and transfers any ban on the account to its keys and login id.
  // `redaction.name` is reserved until `run_slice` completes the erasure, which resumes after a
  // restart.
  void begin_erasure(const Redaction& redaction);

  // Processes the first pending erasure, in name order, for up to about `erasure_slice_duration`.
  Progress run_slice();

  // If true, the store truncates the write-ahead log after the commit, and then clears this flag.
  bool needs_wal_truncation = false;

 private:
  StatementCache& sql_;
  std::int64_t next_account_ = 0;  // The first account whose rows have not been redacted.
};

// Returns the checksum of `name` that is stored in the table `erasures`.
std::int64_t compute_name_checksum(std::string_view name);

// Repeats in `copy` every erasure that is recorded in `current`, if both belong to the same world.
// Returns the number of accounts erased.
int repeat_erasures(StatementCache& current, StatementCache& copy);

// Applies `repeat_erasures` to the files `database` and `copy`, and purges the erased data from the
// free pages of `copy`. A server may be using `database` concurrently.
int erase_from_copy(const std::filesystem::path& database, const std::filesystem::path& copy);

}  // namespace hearsay::db
