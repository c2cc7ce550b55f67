#include "protocol/transport/composite_transport.h"

#include <utility>

#include "shared/core/check.h"

namespace hearsay::protocol {
namespace {

// A server transport that multiplexes `transports_`. A peer id encodes the index of its transport
// and the peer's id within that transport.
class CompositeTransport final : public ServerTransport {
 public:
  explicit CompositeTransport(std::vector<std::unique_ptr<ServerTransport>> transports)
      : transports_{std::move(transports)} {}

  std::vector<ServerTransportEvent> poll() override {
    std::vector<ServerTransportEvent> events;
    for (std::size_t index = 0; index < transports_.size(); ++index) {
      for (ServerTransportEvent& event : transports_[index]->poll()) {
        event.peer = PeerId{(std::to_underlying(event.peer) * transports_.size()) + index};
        events.push_back(std::move(event));
      }
    }
    return events;
  }

  void send(PeerId peer, Channel channel, ByteView bytes) override {
    get_transport(peer).send(get_local_peer_id(peer), channel, bytes);
  }

  void flush() override {
    for (const auto& transport : transports_) {
      transport->flush();
    }
  }

  void close(PeerId peer) override { get_transport(peer).close(get_local_peer_id(peer)); }

  [[nodiscard]] ConnectionStats get_connection_stats(PeerId peer) const override {
    return get_transport(peer).get_connection_stats(get_local_peer_id(peer));
  }

  [[nodiscard]] TrafficCounters get_traffic_counters() const override {
    TrafficCounters total;
    for (const auto& transport : transports_) {
      const auto [bytes_received, bytes_sent, challenged_datagrams, rejected_datagrams] =
          transport->get_traffic_counters();
      total.bytes_received += bytes_received;
      total.bytes_sent += bytes_sent;
      total.challenged_datagrams += challenged_datagrams;
      total.rejected_datagrams += rejected_datagrams;
    }
    return total;
  }

 private:
  [[nodiscard]] ServerTransport& get_transport(PeerId peer) const {
    return *transports_[std::to_underlying(peer) % transports_.size()];
  }
  [[nodiscard]] PeerId get_local_peer_id(PeerId peer) const {
    return PeerId{std::to_underlying(peer) / transports_.size()};
  }

  std::vector<std::unique_ptr<ServerTransport>> transports_;
};

}  // namespace

std::unique_ptr<ServerTransport> make_composite_transport(
    std::vector<std::unique_ptr<ServerTransport>> transports) {
  HEARSAY_CHECK(!transports.empty());
  return std::make_unique<CompositeTransport>(std::move(transports));
}

}  // namespace hearsay::protocol
