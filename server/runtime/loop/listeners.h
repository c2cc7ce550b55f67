#pragma once

#include <optional>

#include "protocol/transport/enet/enet_transport.h"
#include "server/runtime/observability/metrics_server.h"
#include "server/runtime/settings.h"

namespace hearsay::runtime {

// A server's listening sockets, for players and for metrics.
struct Listeners {
  // Binds the addresses in `settings`. Throws if one is unavailable, except for the default metrics
  // address.
  explicit Listeners(const DaemonSettings& settings);

  // Polls the transport for long enough to retransmit a lost disconnect notice. Returns immediately
  // if nothing was ever sent.
  void flush_disconnect_notices() const;

  protocol::ServerEndpoint endpoint;
  MetricsServer metrics_server;
  // The bound metrics address, or nullopt if metrics are not served.
  std::optional<protocol::Address> metrics_address;
};

}  // namespace hearsay::runtime
