#pragma once

#include <cstddef>

#include "server/runtime/background_queue.h"

namespace hearsay::runtime {

// Reports the server's state to systemd, if systemd started it. The notifications are sent on a
// background thread, because a write to systemd's socket can block.
class SystemdNotifier {
 public:
  void notify_ready() { send_state("READY=1"); }
  void notify_watchdog() { send_state("WATCHDOG=1"); }
  void notify_stopping() { send_state("STOPPING=1"); }

 private:
  // The capacity of the notification queue. When it is full, new notifications are dropped.
  static constexpr std::size_t max_pending_notifications = 16;

  // Queues `state`, which must be a string literal.
  void send_state(const char* state);

  BackgroundQueue queue_{max_pending_notifications};
};

}  // namespace hearsay::runtime
