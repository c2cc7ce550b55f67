#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "server/session/log_entry.h"
#include "shared/core/units.h"

namespace hearsay::runtime {

using session::LogEntry;

// The size at which the log file is rotated.
inline constexpr std::size_t max_log_file_bytes = 10 << 20;
// The maximum number of rotated log files. Above it, the oldest file is deleted.
inline constexpr std::size_t max_rotated_log_files = 4;

// The maximum queue size per log destination. At the limit, further entries are dropped and
// counted.
inline constexpr std::size_t max_pending_log_bytes = 16 << 20;

inline constexpr const char* text_log_pattern = "%Y-%m-%d %H:%M:%S.%e %l: %v";

// Writes `entry` to standard error as a single line of text, regardless of the characters in its
// message.
void write_log(const LogEntry& entry);

// A server's logger. Writes each entry to standard error, and as a JSON line to rotating files. It
// is thread-safe, and `write` never blocks on I/O.
class Logger {
 public:
  // Creates a logger whose files are in `directory`. File output is skipped while the disk has less
  // than `reserve_bytes` free. If `prints_json` is true, standard error also receives JSON.
  Logger(const std::filesystem::path& directory, std::uintmax_t reserve_bytes, bool prints_json);
  Logger(const Logger&) = delete;
  Logger& operator=(const Logger&) = delete;
  ~Logger();

  void write(const LogEntry& entry) const;

  // Waits until the queued entries are written, for at most `timeout` per destination.
  void flush(Time timeout) const;

 private:
  class LogDestination;
  std::unique_ptr<LogDestination> console_;
  std::unique_ptr<LogDestination> files_;
};

}  // namespace hearsay::runtime
