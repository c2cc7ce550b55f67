#include "server/runtime/observability/systemd_notifier.h"

#include <systemd/sd-daemon.h>

namespace hearsay::runtime {

void SystemdNotifier::send_state(const char* state) {
  queue_.try_post([state] { sd_notify(0, state); }, 1);
}

}  // namespace hearsay::runtime
