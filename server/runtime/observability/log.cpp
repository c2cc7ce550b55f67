#include "server/runtime/observability/log.h"

#include <array>
#include <atomic>
#include <functional>

#include <json/json.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "protocol/transport/address.h"
#include "server/runtime/background_queue.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

spdlog::level::level_enum to_spdlog_level(const LogEntry& entry) {
  constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  return levels.at(std::to_underlying(entry.level));
}

// Returns the JSON members of `entry` without braces. The logger's pattern adds the time, the level
// and the braces.
std::string format_json_members(const LogEntry& entry) {
  Json::Value members;
  for (const auto& [name, value] :
       {std::pair<const char*, std::string>{"event", entry.event},
        {"message", entry.message},
        {"player", entry.player},
        {"address", entry.address ? protocol::format_ip(*entry.address) : ""},
        {"cause", entry.cause}}) {
    if (!value.empty()) {
      members[name] = value;
    }
  }

  const std::string line = Json::FastWriter{}.write(members);
  return line.substr(1, line.rfind('}') - 1);
}

std::string format_as_text(const LogEntry& entry) {
  return quote_if_unprintable(entry.message) +
         (entry.address ? " (" + protocol::format_ip(*entry.address) + ')' : "");
}

// A sink that writes to standard error without stdio, because a blocked write would hold the stdio
// lock during process exit.
class StandardErrorSink final : public spdlog::sinks::base_sink<std::mutex> {
 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::string_view remaining_text{line.data(), line.size()}; !remaining_text.empty();) {
      const ssize_t written_bytes =
          ::write(STDERR_FILENO, remaining_text.data(), remaining_text.size());
      if (written_bytes < 0 && errno != EINTR) {
        return;
      }
      remaining_text.remove_prefix(std::max<ssize_t>(written_bytes, 0));
    }
  }
  void flush_() override {}
};

}  // namespace

void write_log(const LogEntry& entry) {
  spdlog::log(to_spdlog_level(entry), "{}", format_as_text(entry));
}

class Logger::LogDestination {
 public:
  // An entry is written only if `is_writable` returns true at the time of the write.
  LogDestination(spdlog::sink_ptr sink, bool is_json, std::function<bool()> is_writable)
      : logger_{std::make_shared<spdlog::logger>("server", std::move(sink))},
        format_{is_json ? format_json_members : format_as_text},
        is_writable_{std::move(is_writable)} {
    logger_->set_pattern(
        is_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})" : text_log_pattern,
        is_json ? spdlog::pattern_time_type::utc : spdlog::pattern_time_type::local);
    logger_->flush_on(spdlog::level::info);
    logger_->set_error_handler([](const std::string& /*error*/) {});
  }

  void post_entry(const LogEntry& entry) {
    if (const std::size_t count = dropped_count_.exchange(0);
        count > 0 &&
        !try_post({"log",
                   fmt::format("{} entries were dropped, because this log was blocked", count),
                   LogEntry::Level::warning})) {
      dropped_count_ += count;
    }
    dropped_count_ += try_post(entry) ? 0 : 1;
  }

  void flush(Time timeout) { queue_.wait_until_idle(timeout); }

 private:
  bool try_post(const LogEntry& entry) {
    return queue_.try_post(
        [logger = logger_, format = format_, is_writable = is_writable_, entry,
         time = spdlog::log_clock::now()] {
          if (is_writable()) {
            logger->log(time, {}, to_spdlog_level(entry), format(entry));
          }
        },
        (2 * sizeof entry) + entry.message.size());
  }

  std::shared_ptr<spdlog::logger> logger_;
  std::string (*format_)(const LogEntry&);
  std::function<bool()> is_writable_;
  std::atomic<std::size_t> dropped_count_ = 0;
  BackgroundQueue queue_{max_pending_log_bytes};
};

Logger::Logger(const std::filesystem::path& directory, std::uintmax_t reserve_bytes,
               bool prints_json)
    : console_{std::make_unique<LogDestination>(std::make_shared<StandardErrorSink>(), prints_json,
                                                [] { return true; })} {
  create_private_directory(directory);
  files_ = std::make_unique<LogDestination>(
      std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
          directory / "hearsay.log", max_log_file_bytes, max_rotated_log_files),
      true, [directory, reserve_bytes] {
        std::error_code ignored_error;
        return std::filesystem::space(directory, ignored_error).available > reserve_bytes;
      });
}

Logger::~Logger() = default;

void Logger::flush(Time timeout) const {
  console_->flush(timeout);
  files_->flush(timeout);
}

void Logger::write(const LogEntry& entry) const {
  console_->post_entry(entry);
  files_->post_entry(entry);
}

}  // namespace hearsay::runtime
