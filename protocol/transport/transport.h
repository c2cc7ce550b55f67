#pragma once

// The interfaces between a network protocol and the two sides of a connection. Messages are
// reliable, and ordered within each channel.

#include <cstdint>
#include <vector>

#include "protocol/channel.h"
#include "shared/core/bytes.h"
#include "shared/core/ids.h"
#include "shared/core/units.h"

namespace hearsay::protocol {

// Identifies one of a server's connections. An id is never reused.
enum class PeerId : std::uint64_t {};

// The maximum interval at which a client retransmits a lost message. Backoff is capped, because a
// Walk intent is valid for only half a second.
inline constexpr auto client_resend_interval = 100ms;

enum class TransportEventKind : std::uint8_t { connected, received, lost };

struct ClientTransportEvent {
  TransportEventKind kind = TransportEventKind::lost;
  Channel channel = Channel::play;
  Bytes bytes;
};

struct ServerTransportEvent {
  TransportEventKind kind = TransportEventKind::lost;
  PeerId peer{};
  Channel channel = Channel::play;
  Bytes bytes;
  IpAddress sender_address{};  // The peer's IP address. Set only for a `connected` event.
};

struct ConnectionStats {
  Time round_trip_time{};
  Time idle_time{};               // The time since a datagram was last received from the peer.
  std::size_t backlog_bytes = 0;  // Unacknowledged bytes, including per-message overhead.
};

// The traffic totals since the transport was created.
struct TrafficCounters {
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t challenged_datagrams = 0;
  std::uint64_t rejected_datagrams = 0;
};

// Exchanges messages with one server, over one connection at a time. `send` and `close` do nothing
// while there is no connection.
class ClientTransport {
 public:
  ClientTransport() = default;
  ClientTransport(const ClientTransport&) = delete;
  ClientTransport& operator=(const ClientTransport&) = delete;
  virtual ~ClientTransport() = default;

  // Starts a new connection, which replaces the current one. `poll` reports the result as a
  // `connected` or a `lost` event.
  virtual void connect() = 0;

  // Returns the events since the last call, without blocking.
  virtual std::vector<ClientTransportEvent> poll() = 0;
  virtual void send(Channel channel, ByteView bytes) = 0;
  // Transmits the messages that `send` has queued.
  virtual void flush() = 0;

  // Closes the connection after its queued messages are delivered. No later event refers to that
  // connection.
  virtual void close() = 0;

  [[nodiscard]] virtual Time get_round_trip_time() const = 0;
};

// Accepts connections and exchanges messages with peers. A call for a closed or lost peer is a
// no-op.
class ServerTransport {
 public:
  ServerTransport() = default;
  ServerTransport(const ServerTransport&) = delete;
  ServerTransport& operator=(const ServerTransport&) = delete;
  virtual ~ServerTransport() = default;

  // Returns the events since the last call, without blocking.
  virtual std::vector<ServerTransportEvent> poll() = 0;
  virtual void send(PeerId peer, Channel channel, ByteView bytes) = 0;
  // Transmits the messages that `send` has queued.
  virtual void flush() = 0;

  // Closes the connection after its queued messages are delivered. No later event refers to `peer`.
  virtual void close(PeerId peer) = 0;

  [[nodiscard]] virtual ConnectionStats get_connection_stats(PeerId peer) const = 0;
  [[nodiscard]] virtual TrafficCounters get_traffic_counters() const = 0;
};

}  // namespace hearsay::protocol
