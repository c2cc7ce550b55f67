#pragma once

// Creates and restores backups. On failure, a function throws an exception. The destination is
// replaced only by a complete, verified copy.

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string>

namespace hearsay::db {

class StatementCache;

// The lock timeout for every connection other than the store's own.
inline constexpr int lock_timeout_ms = 5000;

// Formats `time` for a file name, as in 20270131T235959Z.
std::string format_timestamp(std::chrono::system_clock::time_point time);

// Returns whether the two databases have the same server key.
bool is_same_world(StatementCache& first, StatementCache& second);

// Atomically writes a complete, verified copy of `database` to `copy`, with owner-only permissions.
// A server may be using `database`.
void create_backup(const std::filesystem::path& database, const std::filesystem::path& copy,
                   const std::stop_token& stop_token = {});

// Verifies `copy` and restores it to `database`. An existing database is moved to `displaced_path`,
// and its bans, revocations and erasures are applied to the restored database. Returns a summary of
// those records. The server must be stopped.
std::string restore_backup(const std::filesystem::path& copy, const std::filesystem::path& database,
                           const std::filesystem::path& displaced_path);

}  // namespace hearsay::db
