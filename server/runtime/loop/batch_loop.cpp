#include "server/runtime/loop/batch_loop.h"

#include <chrono>
#include <system_error>

#include "shared/core/clock.h"

namespace hearsay::runtime {

DisconnectNotice BatchLoop::run() {
  schedule_batch(read_clock());
  io_.run();
  return stop_notice_.value();
}

// Schedules the next batch. Batches are aligned so that every fourth one starts exactly when a tick
// is due. An overdue batch starts immediately.
void BatchLoop::schedule_batch(Time last_batch_start) {
  const Time elapsed = last_batch_start - server_.get_tick_zero_time();
  const Time next_batch_start =
      server_.get_tick_zero_time() + (((elapsed / batch_interval) + 1) * batch_interval);
  timer_.expires_at(std::chrono::steady_clock::time_point{next_batch_start});
  timer_.async_wait([this](std::error_code) {
    const Time now = read_clock();
    run_batch(now);
    stop_notice_ ? io_.stop() : schedule_batch(now);
  });
}

void BatchLoop::run_batch(Time now) {
  if (const auto due_time = server_.run_batch(now)) {
    const Time end_time = read_clock();
    monitor_.record_tick(*due_time, end_time);
    server_.get_sessions().record_tick(*due_time, end_time);

    // Notify only after a tick, so that the watchdog also detects a simulation blocked on disk I/O.
    if (server_.get_world().now % 1s == Ticks{}) {
      systemd_.notify_watchdog();
    }
  }
  monitor_.sample_metrics_if_due(read_clock());
}

}  // namespace hearsay::runtime
