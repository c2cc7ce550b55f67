#include "server/runtime/observability/metrics_server.h"

#include <atomic>
#include <fstream>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include "server/runtime/http/http_server.h"
#include "shared/core/clock.h"

namespace hearsay::runtime {
namespace {

// The log events whose error counters are created at startup, because an alert cannot detect the
// first increment of a new counter.
constexpr std::array events_with_errors{"backup",    "erase",  "load", "problem",
                                        "recording", "reload", "stop"};

double to_seconds(Time time) {
  return std::chrono::duration<double>{time}.count();
}

std::int64_t get_resident_bytes() {
  std::int64_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace

struct MetricsServer::Impl {
  void set_gauge(const char* name, const char* help, auto value) {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({}).Set(
        static_cast<double>(value));
  }

  void set_counter(const char* name, const char* help, auto total) {
    auto& counter = prometheus::BuildCounter().Name(name).Help(help).Register(registry).Add({});
    counter.Increment(static_cast<double>(total) - counter.Value());
  }

  prometheus::Registry registry;
  prometheus::Histogram& tick_histogram =
      prometheus::BuildHistogram()
          .Name("hearsay_tick_seconds")
          .Help("Time from a tick's due time until its sends completed")
          .Register(registry)
          .Add({}, std::vector{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0});
  prometheus::Family<prometheus::Counter>& event_counters =
      prometheus::BuildCounter()
          .Name("hearsay_events_total")
          .Help("Log entries by event and cause")
          .Register(registry);
  std::atomic<std::int64_t> healthy_until_us = 0;
  // Declared last, so that its thread ends before the other members are destroyed.
  HttpServer http;
};

MetricsServer::MetricsServer() : impl_{std::make_unique<Impl>()} {
  for (const char* event : events_with_errors) {
    impl_->event_counters.Add({{"event", event}, {"cause", "error"}});
  }
}

MetricsServer::~MetricsServer() = default;

std::optional<protocol::Address> MetricsServer::listen(protocol::Address address) {
  return impl_->http.listen(std::move(address));
}

void MetricsServer::start(const std::filesystem::path& data_directory) {
  impl_->http.start([&impl = *impl_, data_directory](std::string_view path) -> HttpResponse {
    if (path == "/healthz") {
      const bool is_healthy = read_clock() / 1us < impl.healthy_until_us;
      return {is_healthy ? 200 : 503, "text/plain", is_healthy ? "ok\n" : "not ticking\n"};
    }
    if (path != "/metrics") {
      return {404, "text/plain", "the paths are /metrics and /healthz\n"};
    }

    // These values are read here and not on the simulation thread, because a disk query can block.
    std::error_code ignored_error;
    impl.set_gauge("hearsay_disk_free_bytes", "Free space on the data directory's disk",
                   std::filesystem::space(data_directory, ignored_error).available);
    impl.set_gauge("process_resident_memory_bytes", "Memory in use", get_resident_bytes());
    return {200, "text/plain; version=0.0.4",
            prometheus::TextSerializer{}.Serialize(impl.registry.Collect())};
  });
}

void MetricsServer::record_tick(Time latency) {
  impl_->tick_histogram.Observe(to_seconds(latency));
  impl_->healthy_until_us = (read_clock() + max_healthy_tick_gap) / 1us;
}

void MetricsServer::record_log_entry(const LogEntry& entry) {
  const bool is_error = entry.level == LogEntry::Level::error;
  impl_->event_counters.Add({{"event", entry.event}, {"cause", is_error ? "error" : entry.cause}})
      .Increment();
}

void MetricsServer::record_sample(const MetricsSample& sample) {
  Impl& impl = *impl_;
  impl.set_gauge("hearsay_players", "Players in the world", sample.player_count);
  impl.set_gauge("hearsay_connections", "Open connections, including those that are still joining",
                 sample.connection_count);
  impl.set_gauge("hearsay_commit_wait_seconds", "Age of the oldest uncommitted batch",
                 to_seconds(sample.commit_wait));
  impl.set_gauge("hearsay_strain",
                 "Load shedding level: 1 reduces distant motion, 2 also defers joins",
                 sample.load_shedding_level);
  impl.set_gauge("hearsay_recording", "1 while play is being recorded", sample.is_recording);
  if (sample.last_backup_time) {
    impl.set_gauge("hearsay_last_backup_timestamp_seconds",
                   "Time of the newest scheduled backup, or of startup if there is none yet",
                   *sample.last_backup_time);
  }
  impl.set_counter("process_cpu_seconds_total", "CPU time of all threads",
                   static_cast<double>(std::clock()) / CLOCKS_PER_SEC);

  const auto& [received_bytes, sent_bytes, challenged_datagrams, rejected_datagrams] =
      sample.traffic;
  impl.set_counter("hearsay_received_bytes_total", "Bytes received in all datagrams",
                   received_bytes);
  impl.set_counter("hearsay_sent_bytes_total", "Bytes sent to verified addresses", sent_bytes);
  impl.set_counter("hearsay_challenges_total",
                   "Connection attempts that were sent an address challenge", challenged_datagrams);
  impl.set_counter("hearsay_refused_datagrams_total",
                   "Datagrams rejected as malformed or over a limit", rejected_datagrams);
}

}  // namespace hearsay::runtime
