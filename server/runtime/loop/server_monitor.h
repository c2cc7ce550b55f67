#pragma once

#include <json/value.h>

#include "server/runtime/backup_scheduler.h"
#include "server/runtime/loop/listeners.h"
#include "server/runtime/loop/server.h"
#include "server/runtime/loop/writer_thread.h"
#include "server/runtime/observability/latency_window.h"

namespace hearsay::runtime {

// Collects a running server's statistics for the metrics endpoint and `hearsay admin status`.
class ServerMonitor {
 public:
  ServerMonitor(Server& server, WriterThread& writer, const BackupScheduler& backup_scheduler,
                Listeners& listeners)
      : server_{server},
        writer_{writer},
        backup_scheduler_{backup_scheduler},
        listeners_{listeners} {}

  // Records a tick that was due at `due_time`, and whose sends completed at `end_time`.
  void record_tick(Time due_time, Time end_time);

  // Publishes the server's state at `now` to the metrics server.
  void sample_metrics(Time now);

  // Calls `sample_metrics` if the last sample is at least one second older than `now`.
  void sample_metrics_if_due(Time now);

  // Returns the reply to `hearsay admin status`. Its percentiles cover the last `window` of time,
  // up to one minute of samples.
  [[nodiscard]] Json::Value build_status_report(Time window) const;

 private:
  Server& server_;
  WriterThread& writer_;
  const BackupScheduler& backup_scheduler_;
  Listeners& listeners_;
  LatencyWindow tick_latencies_;
  Time last_sample_time_{};
};

}  // namespace hearsay::runtime
