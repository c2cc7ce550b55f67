#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocol/transport/address.h"
#include "protocol/transport/transport.h"

namespace hearsay::protocol {

// The highest player limit that can be configured.
inline constexpr int max_supported_players = 20'000;

// The timeout for opening or closing a connection. When it expires, the connection's slot is freed.
inline constexpr Time half_open_timeout = 4s;

struct ServerEndpoint {
  std::unique_ptr<ServerTransport> transport;
  Address address;  // The listen address, with the port that was actually bound.
  bool is_loopback = false;
};

struct ClientEndpoint {
  std::unique_ptr<ClientTransport> transport;
  Address address;  // The server's address.
  bool is_loopback = false;
  // The socket descriptor, so that a process with many clients can wait for readable sockets.
  int socket = -1;
};

// Returns the IPv4 address of `host_name`, or nullopt if the lookup fails. The call may block.
std::optional<IpAddress> look_up_host(const std::string& host_name);

using HostResolver = std::function<std::optional<IpAddress>(const std::string& host_name)>;

// Listens on `address` for up to `max_peers` connections, with at most `slots_per_address` per IP
// address other than 127.0.0.1 on each ENet host. On failure, throws an exception whose message
// suggests a fix.
ServerEndpoint open_server_endpoint(const Address& address, int max_peers,
                                    int slots_per_address = max_supported_players);
// Creates a client transport for `server`. Calls `resolver` synchronously, and again on another
// thread on reconnection, unless the host is an IP literal or a lookup is pending. Throws an
// exception on failure.
ClientEndpoint open_client_endpoint(const Address& server, HostResolver resolver = look_up_host);

}  // namespace hearsay::protocol
