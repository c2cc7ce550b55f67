#include "protocol/transport/network_simulator.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "shared/core/ids.h"

namespace hearsay::protocol {

// One end of the simulated connections: the server's, or one client's.
class NetworkSimulator::Socket {
 public:
  using Kind = TransportEventKind;

  explicit Socket(NetworkSimulator& network) : network_{network} {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  ~Socket() {
    for (auto& [id, connection] : network_.connections_) {
      if (is_server() || connection.client == this) {
        network_.post_packet({!is_server(), {Kind::lost, id}});
      }
    }
    std::erase_if(network_.connections_,
                  [&](const auto& entry) { return is_server() || entry.second.client == this; });
    if (is_server()) {
      network_.server_ = nullptr;
    }
  }

  PeerId connect(IpAddress source_address) {
    const PeerId id = network_.last_id_ = increment_id(network_.last_id_);
    network_.connections_[id].client = this;
    open_peers_.insert(id);
    network_.post_packet(
        {true, {.kind = Kind::connected, .peer = id, .sender_address = source_address}});
    network_.post_packet({false, {network_.server_ != nullptr ? Kind::connected : Kind::lost, id}});
    return id;
  }

  // Returns the next event that has arrived for an open connection, or nullopt if there is none.
  std::optional<ServerTransportEvent> pop_event() {
    while (!inbox_.empty() && inbox_.begin()->first <= network_.now_) {
      ServerTransportEvent event = std::move(inbox_.extract(inbox_.begin()).mapped());
      if (event.kind == Kind::connected && is_server()) {
        open_peers_.insert(event.peer);
      }
      if (event.kind == Kind::lost ? open_peers_.erase(event.peer) > 0
                                   : open_peers_.contains(event.peer)) {
        return event;
      }
    }
    return std::nullopt;
  }

  void send(PeerId peer, Channel channel, ByteView bytes) {
    if (open_peers_.contains(peer)) {
      network_.post_packet(
          {!is_server(), {Kind::received, peer, channel, {bytes.begin(), bytes.end()}}});
    }
  }

  void close(PeerId peer) {
    if (open_peers_.erase(peer) > 0) {
      network_.post_packet({!is_server(), {Kind::lost, peer}});
      network_.connections_.erase(peer);
    }
  }

  void deliver(Time delivery_time, ServerTransportEvent event) {
    inbox_.emplace(delivery_time, std::move(event));
  }

 private:
  [[nodiscard]] bool is_server() const { return network_.server_ == this; }

  NetworkSimulator& network_;
  std::multimap<Time, ServerTransportEvent> inbox_;
  std::set<PeerId> open_peers_;
};

class NetworkSimulator::SimulatedClientTransport final : public ClientTransport {
 public:
  SimulatedClientTransport(NetworkSimulator& network, IpAddress source_address)
      : network_{network}, source_address_{source_address} {}

  void connect() override {
    close();
    peer_ = socket_.connect(source_address_);
  }

  std::vector<ClientTransportEvent> poll() override {
    std::vector<ClientTransportEvent> events;
    while (auto event = socket_.pop_event()) {
      events.push_back({event->kind, event->channel, std::move(event->bytes)});
    }
    return events;
  }

  void send(Channel channel, ByteView bytes) override { socket_.send(peer_, channel, bytes); }
  void flush() override {}
  void close() override { socket_.close(peer_); }

  [[nodiscard]] Time get_round_trip_time() const override {
    return 2 * network_.conditions_.latency;
  }

 private:
  NetworkSimulator& network_;
  Socket socket_{network_};
  IpAddress source_address_;
  PeerId peer_{};
};

class NetworkSimulator::SimulatedServerTransport final : public ServerTransport {
 public:
  explicit SimulatedServerTransport(NetworkSimulator& network) : network_{network} {
    network_.server_ = &socket_;
  }

  std::vector<ServerTransportEvent> poll() override {
    std::vector<ServerTransportEvent> events;
    while (auto event = socket_.pop_event()) {
      events.push_back(*std::move(event));
    }
    return events;
  }

  void send(PeerId peer, Channel channel, ByteView bytes) override {
    socket_.send(peer, channel, bytes);
  }
  void flush() override {}
  void close(PeerId peer) override { socket_.close(peer); }

  [[nodiscard]] ConnectionStats get_connection_stats(PeerId /*peer*/) const override {
    if (network_.stalled_until_ <= network_.now_) {
      last_receive_time_ = network_.now_;
    }
    return {2 * network_.conditions_.latency, network_.now_ - last_receive_time_};
  }

  // Returns zero counters, because the simulator does not model datagrams.
  [[nodiscard]] TrafficCounters get_traffic_counters() const override { return {}; }

 private:
  NetworkSimulator& network_;
  Socket socket_{network_};
  mutable Time last_receive_time_{};
};

std::unique_ptr<ServerTransport> NetworkSimulator::open_server() {
  return std::make_unique<SimulatedServerTransport>(*this);
}

std::unique_ptr<ClientTransport> NetworkSimulator::open_client(IpAddress source_address) {
  return std::make_unique<SimulatedClientTransport>(*this, source_address);
}

void NetworkSimulator::post_packet(Packet packet) {
  const auto connection = connections_.find(packet.event.peer);
  if (connection == connections_.end() || (packet.is_to_server && server_ == nullptr)) {
    return;
  }
  if (packet_listener_) {
    packet_listener_(packet);
  }

  // A message never arrives before an earlier message on the same channel.
  Time& arrival_time =
      connection->second.last_arrival_times[packet.is_to_server ? 1 : 0]
                                           [std::to_underlying(packet.event.channel)];
  arrival_time =
      std::max(arrival_time, std::max(now_, stalled_until_) + sample_delay(packet.is_to_server));
  (packet.is_to_server ? server_ : connection->second.client)
      ->deliver(arrival_time, std::move(packet.event));
}

Time NetworkSimulator::sample_delay(bool is_to_server) {
  Time delay = conditions_.latency;
  Time timeout = (2 * conditions_.latency) + 50ms;
  while (random_.generate_below(100) < conditions_.loss_percent) {
    delay += is_to_server ? client_resend_interval : timeout;
    timeout *= 2;
  }
  return delay;
}

}  // namespace hearsay::protocol
