#include "server/runtime/loop/listeners.h"

#include <stdexcept>
#include <thread>

#include <fmt/core.h>

#include "server/runtime/loop/server.h"
#include "shared/core/clock.h"

namespace hearsay::runtime {
namespace {

// Extra peer slots for clients that are still in the handshake, or are about to receive a
// rejection.
constexpr int extra_peer_slots = 256;
constexpr int extra_peer_slots_per_address = 8;

constexpr Time disconnect_linger_time = 300ms;

}  // namespace

Listeners::Listeners(const DaemonSettings& settings)
    : endpoint{protocol::open_server_endpoint(
          protocol::parse_address(settings.listen).value(), settings.max_players + extra_peer_slots,
          settings.max_per_address + extra_peer_slots_per_address)} {
  if (settings.metrics.empty()) {
    metrics_address =
        metrics_server.listen({"127.0.0.1", protocol::parse_address(settings.listen)->port});
  } else if (const auto requested_address = protocol::parse_address(settings.metrics)) {
    metrics_address = metrics_server.listen(*requested_address);
    if (!metrics_address) {
      throw std::runtime_error{
          fmt::format("cannot serve metrics on {}; choose another address with --metrics",
                      requested_address->to_string())};
    }
  }
}

void Listeners::flush_disconnect_notices() const {
  for (const Time deadline = read_clock() + disconnect_linger_time;
       endpoint.transport->get_traffic_counters().bytes_sent > 0 && read_clock() < deadline;) {
    endpoint.transport->poll();
    std::this_thread::sleep_for(batch_interval);
  }
}

}  // namespace hearsay::runtime
