#pragma once

// Serves GET /metrics for Prometheus, and GET /healthz, on a dedicated thread.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "protocol/transport/address.h"
#include "protocol/transport/transport.h"
#include "server/runtime/observability/log.h"

namespace hearsay::runtime {

// The maximum time since the last tick for which /healthz reports success.
inline constexpr Time max_healthy_tick_gap = 3s;

struct MetricsSample {
  std::size_t player_count = 0;
  std::size_t connection_count = 0;
  Time commit_wait{};
  bool is_recording = false;
  // The Unix time of the newest backup, or nullopt if backups are disabled.
  std::optional<std::int64_t> last_backup_time;
  protocol::TrafficCounters traffic;
  int load_shedding_level = 0;
};

class MetricsServer {
 public:
  MetricsServer();
  MetricsServer(const MetricsServer&) = delete;
  MetricsServer& operator=(const MetricsServer&) = delete;
  ~MetricsServer();

  // Binds `address`. Returns the bound address with its actual port, or nullopt if `address` is
  // unavailable.
  std::optional<protocol::Address> listen(protocol::Address address);

  // Starts serving requests. Call it after the first `record_sample`, so that every scrape has all
  // the series.
  void start(const std::filesystem::path& data_directory);

  // Records a tick's `latency`, measured from its due time until its sends completed.
  void record_tick(Time latency);
  // Counts `entry` by event and cause; an error-level entry has the cause "error". Thread-safe.
  void record_log_entry(const LogEntry& entry);
  void record_sample(const MetricsSample& sample);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace hearsay::runtime
