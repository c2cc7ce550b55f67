#pragma once

#include "client/core/secure_connection.h"
#include "protocol/transport/enet/enet_transport.h"

namespace hearsay::client {

// Returns `settings` with the fields that depend on the server, `address` and `pins_server_key`,
// set from `endpoint`.
inline JoinSettings complete_join_settings(JoinSettings settings,
                                           const protocol::ClientEndpoint& endpoint) {
  settings.address = endpoint.address.to_string();
  settings.pins_server_key = !endpoint.is_loopback;
  return settings;
}

}  // namespace hearsay::client
