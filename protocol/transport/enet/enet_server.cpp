#include <cstring>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "protocol/transport/composite_transport.h"
#include "protocol/transport/enet/enet_transport.h"
#include "protocol/transport/enet/enet_transport_base.h"
#include "protocol/transport/enet/packet_filter.h"

#if __has_include(<linux/filter.h>)
#include <linux/filter.h>
#endif

namespace hearsay::protocol {
namespace {

constexpr int server_socket_buffer_bytes = 4 << 20;

// The maximum number of peers per ENet host. ENet supports 4,095, but a default socket buffer
// cannot hold one tick's datagrams from that many peers. Additional peers are distributed over
// several hosts on one port, by address hash.
constexpr int max_peers_per_host = 1280;

// Attaches a kernel filter to `socket`, where supported, that drops empty and oversized datagrams.
// ENet stops reading at such a datagram, so each one would cost another service call.
void attach_size_filter([[maybe_unused]] ENetSocket socket) {
#if __has_include(<linux/filter.h>)
  constexpr std::uint32_t udp_header_bytes = 8;
  auto instructions =
      std::to_array<sock_filter>({{BPF_LD | BPF_LEN},
                                  {BPF_JMP | BPF_JGT, 0, 2, udp_header_bytes},
                                  {BPF_JMP | BPF_JGT, 1, 0, udp_header_bytes + max_mtu},
                                  {BPF_RET, 0, 0, ~0U},
                                  {BPF_RET, 0, 0, 0}});
  const sock_fprog program{instructions.size(), instructions.data()};
  setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
#endif
}

class EnetServerTransport final : public ServerTransport, private EnetTransportBase {
 public:
  EnetServerTransport(EnetHost enet_host, int slots_per_address, int transport_count)
      : EnetTransportBase{std::move(enet_host), {1s, 10s, 45ms, transport_count}},
        slots_per_address_{slots_per_address} {
    enet_socket_set_option(get_host().socket, ENET_SOCKOPT_RCVBUF, server_socket_buffer_bytes);
    enet_socket_set_option(get_host().socket, ENET_SOCKOPT_SNDBUF, server_socket_buffer_bytes);
    attach_size_filter(get_host().socket);
  }
  EnetServerTransport(const EnetServerTransport&) = delete;
  EnetServerTransport& operator=(const EnetServerTransport&) = delete;

  ~EnetServerTransport() override {
    enet_host_flush(&get_host());
    for (ENetPeer& peer : std::span{get_host().peers, get_host().peerCount}) {
      // An immediate disconnect would make the client discard an unread DisconnectNotice.
      if (peer.state != ENET_PEER_STATE_DISCONNECT_LATER) {
        enet_peer_disconnect_now(&peer, 0);
      }
    }
  }

  std::vector<ServerTransportEvent> poll() override {
    poll_host();
    counters_.bytes_received += std::exchange(get_host().totalReceivedData, 0);
    counters_.bytes_sent += std::exchange(get_host().totalSentData, 0);
    if (get_poll_time() - last_sweep_time_ >= 1s) {
      last_sweep_time_ = get_poll_time();
      reset_half_open_peers();
    }
    return std::exchange(events_, {});
  }

  void send(PeerId peer, Channel channel, ByteView bytes) override {
    send_to_peer(peer, channel, bytes);
  }
  void flush() override { flush_peers(); }
  void close(PeerId peer) override { close_peer(peer); }

  [[nodiscard]] ConnectionStats get_connection_stats(PeerId peer) const override {
    return get_peer_stats(peer);
  }
  [[nodiscard]] TrafficCounters get_traffic_counters() const override { return counters_; }

 private:
  // A slot whose connection has not finished opening or closing.
  struct HalfOpenPeer {
    enet_uint32 connect_id = 0;
    Time start_time{};
  };

  void queue_event(ServerTransportEvent event) override { events_.push_back(std::move(event)); }

  bool accept_datagram() override {
    using enum PacketFilter::FilterResult::Kind;
    PacketFilter::FilterResult result = packet_filter_.filter_datagram(get_poll_time());
    if (result.kind == accept) {
      const bool is_loopback_sender =
          to_ip_address(get_host().receivedAddress) == IpAddress::loopback;
      get_host().duplicatePeers = is_loopback_sender ? get_host().peerCount : slots_per_address_;
      return true;
    }

    if (result.kind == challenge) {
      ENetBuffer buffer{};
      buffer.data = &result.challenge;
      buffer.dataLength = sizeof result.challenge;
      enet_socket_send(get_host().socket, &get_host().receivedAddress, &buffer, 1);
    } else if (result.kind == disconnect) {
      report_peer_lost(*result.peer);
      enet_peer_reset(result.peer);
    }
    ++(result.kind == challenge ? counters_.challenged_datagrams : counters_.rejected_datagrams);
    return false;
  }

  // Returns whether the socket is readable. ENet's result is insufficient, because ENet treats an
  // empty datagram as the end of the input.
  [[nodiscard]] bool has_unread_datagrams() const override {
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(get_host().socket, &condition, 0) == 0 && condition != 0;
  }

  void reset_half_open_peers() {
    for (ENetPeer& peer : std::span{get_host().peers, get_host().peerCount}) {
      std::optional<HalfOpenPeer>& half_open_peer = half_open_peers_[peer.incomingPeerID];
      if (peer.state == ENET_PEER_STATE_DISCONNECTED ||
          (peer.state == ENET_PEER_STATE_CONNECTED && is_open(peer))) {
        half_open_peer.reset();
      } else if (!half_open_peer || half_open_peer->connect_id != peer.connectID) {
        half_open_peer = {peer.connectID, get_poll_time()};
      } else if (get_poll_time() - half_open_peer->start_time >= half_open_timeout) {
        report_peer_lost(peer);
        enet_peer_reset(&peer);
      }
    }
  }

  std::vector<ServerTransportEvent> events_;
  int slots_per_address_;
  PacketFilter packet_filter_{get_host()};
  std::vector<std::optional<HalfOpenPeer>> half_open_peers_{get_host().peerCount};
  Time last_sweep_time_{};
  TrafficCounters counters_;
};

EnetHost bind_host(const ENetAddress& bind_address, int peer_count,
                   [[maybe_unused]] bool shares_port, const Address& configured_address) {
  EnetHost host{enet_host_create(nullptr, peer_count, channel_count, 0, 0), enet_host_destroy};
#ifdef SO_REUSEPORT
  if (const int enabled = 1; host && shares_port) {
    setsockopt(host->socket, SOL_SOCKET, SO_REUSEPORT, &enabled, sizeof enabled);
  }
#endif
  if (!host || enet_socket_bind(host->socket, &bind_address) != 0 ||
      enet_socket_get_address(host->socket, &host->address) != 0) {
    throw std::runtime_error{
        errno == EADDRINUSE
            ? fmt::format("{} is already in use; stop what is using it, or choose another port "
                          "with --listen",
                          configured_address.to_string())
            : fmt::format("cannot listen on {} ({}); choose another address with --listen",
                          configured_address.to_string(), std::strerror(errno))};
  }
  return host;
}

}  // namespace

ServerEndpoint open_server_endpoint(const Address& address, int max_peers, int slots_per_address) {
  const int host_count = (max_peers + max_peers_per_host - 1) / max_peers_per_host;

  // The first bind does not share the port. Otherwise a second server could start without an error
  // and receive half of the players.
  EnetHost first_host =
      bind_host(resolve_address(address), host_count == 1 ? max_peers : 1, false, address);
  const ENetAddress bound_address = first_host->address;
  ServerEndpoint endpoint{.address = {address.host, bound_address.port},
                          .is_loopback = is_loopback(bound_address)};
  if (host_count == 1) {
    endpoint.transport =
        std::make_unique<EnetServerTransport>(std::move(first_host), slots_per_address, 1);
    return endpoint;
  }
  first_host.reset();

  // The 20% margin allows for an uneven hash distribution, and exceeds five standard deviations.
  const int peers_per_host = max_peers / host_count * 6 / 5;
  std::vector<std::unique_ptr<ServerTransport>> transports(host_count);
  for (auto& transport : transports) {
    transport = std::make_unique<EnetServerTransport>(
        bind_host(bound_address, peers_per_host, true, address), slots_per_address, host_count);
  }
  endpoint.transport = make_composite_transport(std::move(transports));
  return endpoint;
}

}  // namespace hearsay::protocol
