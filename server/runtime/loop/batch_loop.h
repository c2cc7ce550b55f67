#pragma once

#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "server/runtime/loop/server.h"
#include "server/runtime/loop/server_monitor.h"
#include "server/runtime/observability/systemd_notifier.h"

namespace hearsay::runtime {

// Runs a server's batches in real time, one every `batch_interval`.
class BatchLoop {
 public:
  BatchLoop(boost::asio::io_context& io, Server& server, ServerMonitor& monitor,
            SystemdNotifier& systemd)
      : io_{io}, server_{server}, monitor_{monitor}, systemd_{systemd} {}

  // Runs the batches and all other handlers of the event loop, until the end of the first batch
  // after `request_stop`. Returns the notice that was passed to `request_stop`.
  DisconnectNotice run();

  // Makes `run` return `notice`. Must be called on the event loop's thread.
  void request_stop(DisconnectNotice notice) { stop_notice_ = std::move(notice); }

 private:
  void schedule_batch(Time last_batch_start);
  void run_batch(Time now);

  boost::asio::io_context& io_;
  Server& server_;
  ServerMonitor& monitor_;
  SystemdNotifier& systemd_;
  boost::asio::steady_timer timer_{io_};
  std::optional<DisconnectNotice> stop_notice_;
};

}  // namespace hearsay::runtime
