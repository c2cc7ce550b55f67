#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>

#include "protocol/transport/transport.h"
#include "shared/core/random.h"

namespace hearsay::protocol {

// Simulates the network between one server and its clients in one process, on a clock that the
// caller advances. The seed determines packet loss, and a lost message is retransmitted when ENet
// would retransmit it.
class NetworkSimulator {
 public:
  struct Conditions {
    Time latency{};  // The one-way latency.
    int loss_percent = 0;
    std::uint64_t seed = 0;
  };

  struct Packet {
    bool is_to_server = false;
    // The event to deliver. A client does not receive the peer id or the address.
    ServerTransportEvent event;
  };

  explicit NetworkSimulator(Conditions conditions)
      : conditions_{conditions}, random_{conditions.seed} {}

  // The simulator must outlive the returned transports. Destroying a transport drops its
  // connections.
  std::unique_ptr<ServerTransport> open_server();
  std::unique_ptr<ClientTransport> open_client(IpAddress source_address = IpAddress::loopback);

  [[nodiscard]] Time get_time() const { return now_; }
  void advance_time(Time duration) { now_ += duration; }

  // Delays every message that is sent during the next `duration` until the end of that interval.
  void stall(Time duration) { stalled_until_ = now_ + duration; }

  // Sets a callback for each sent packet, so that a test can capture packets and replay them with
  // `post_packet`.
  void set_packet_listener(std::function<void(const Packet&)> listener) {
    packet_listener_ = std::move(listener);
  }
  void post_packet(Packet packet);

 private:
  class Socket;
  class SimulatedClientTransport;
  class SimulatedServerTransport;

  struct Connection {
    Socket* client = nullptr;
    // The arrival time of the most recent message, indexed by direction and channel.
    std::array<std::array<Time, channel_count>, 2> last_arrival_times{};
  };

  Time sample_delay(bool is_to_server);

  Conditions conditions_;
  Random random_;
  Time now_{};
  Time stalled_until_{};
  Socket* server_ = nullptr;
  std::map<PeerId, Connection> connections_;
  PeerId last_id_{};
  std::function<void(const Packet&)> packet_listener_;
};

}  // namespace hearsay::protocol
