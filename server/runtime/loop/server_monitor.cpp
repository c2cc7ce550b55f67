#include "server/runtime/loop/server_monitor.h"

#include <utility>

#include "server/sim/scripting/extension.h"
#include "shared/core/clock.h"

namespace hearsay::runtime {

void ServerMonitor::record_tick(Time due_time, Time end_time) {
  tick_latencies_.add_sample(due_time, end_time);
  listeners_.metrics_server.record_tick(end_time - due_time);
}

void ServerMonitor::sample_metrics(Time now) {
  last_sample_time_ = now;
  listeners_.metrics_server.record_sample(MetricsSample{
      server_.get_world().players.size(), server_.get_sessions().get_connection_count(),
      server_.get_oldest_uncommitted_age(), server_.is_recording(),
      backup_scheduler_.get_last_backup_time(),
      listeners_.endpoint.transport->get_traffic_counters(),
      std::to_underlying(server_.get_sessions().get_load_shedding_level())});
}

void ServerMonitor::sample_metrics_if_due(Time now) {
  if (now - last_sample_time_ >= 1s) {
    sample_metrics(now);
  }
}

Json::Value ServerMonitor::build_status_report(Time window) const {
  const Time window_start = read_clock() - window;
  Json::Value reply;
  reply["world"] = server_.get_content().name;
  reply["version"] = HEARSAY_VERSION;
  reply["game"] = sim::get_extension().get_identity();
  reply["address"] = listeners_.endpoint.address.to_string();
  reply["metrics"] =
      listeners_.metrics_address ? listeners_.metrics_address->to_string() : Json::Value{};
  reply["players"] = Json::UInt64{server_.get_world().players.size()};
  reply["npcs"] = Json::UInt64{server_.get_content().npcs.size()};
  reply["tick"] = server_.get_world().now.count();
  reply["tick_zero_us"] = server_.get_tick_zero_time().count();
  reply["tick_p99_ms"] = tick_latencies_.get_percentile_ms(window_start, 99);
  reply["commit_p99_ms"] = writer_.get_commit_latencies().get_percentile_ms(window_start, 99);
  reply["strain"] = std::to_underlying(server_.get_sessions().get_load_shedding_level());
  reply["recording"] = server_.is_recording();
  return reply;
}

}  // namespace hearsay::runtime
