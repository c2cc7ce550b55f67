#include "protocol/transport/enet/enet_transport_base.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <enet/time.h>
#include <fmt/core.h>

#include "protocol/transport/enet/packet_filter.h"
#include "shared/core/clock.h"

namespace hearsay::protocol {
namespace {

constexpr enet_uint32 datagrams_per_service = 256;

// The backlog size above which a peer may have queued data that is blocked until an acknowledgement
// arrives.
constexpr std::size_t max_unblocked_backlog_bytes = 8 << 10;

// The lower bound on ENet's round-trip variance. The remote side polls only periodically, and a
// stable round-trip estimate would not include that delay.
constexpr enet_uint32 min_round_trip_variance_ms = 6;

// Returns the size of `packet` for backlog accounting. The minimum is 1 KiB, because ENet traverses
// a slow reader's entire queue on every flush.
std::size_t get_backlog_cost(const ENetPacket& packet) {
  return std::max<std::size_t>(packet.dataLength, 1 << 10);
}

// Aligns ENet's clock with `now`. ENet reads the wall clock, so a change to the system time would
// time out every peer.
void sync_enet_clock(Time now) {
  const auto steady_ms = static_cast<enet_uint32>(now / 1ms);
  if (std::abs(static_cast<std::int64_t>(enet_time_get()) - steady_ms) > 250) {
    enet_time_set(steady_ms);
  }
}

}  // namespace

std::optional<IpAddress> look_up_host(const std::string& host_name) {
  ENetAddress address{};
  if (enet_address_set_host(&address, host_name.c_str()) != 0) {
    return std::nullopt;
  }
  return to_ip_address(address);
}

ENetAddress resolve_address(const Address& address, const HostResolver& resolver) {
  const auto resolved_address = enet_initialize() == 0 ? resolver(address.host) : std::nullopt;
  if (!resolved_address) {
    throw std::runtime_error{
        fmt::format("cannot resolve \"{}\" to an IPv4 address; check the host name", address.host)};
  }
  sync_enet_clock(read_clock());
  return to_enet_address(*resolved_address, address.port);
}

ENetAddress to_enet_address(IpAddress address, std::uint16_t port) {
  return {.host = ENET_HOST_TO_NET_32(std::to_underlying(address)), .port = port};
}

bool is_loopback(const ENetAddress& address) {
  return std::to_underlying(to_ip_address(address)) >> 24 == 127;
}

EnetTransportBase::EnetTransportBase(EnetHost host, Config config)
    : slots_(host->peerCount),
      host_{std::move(host)},
      peers_{host_->peers, host_->peerCount},
      config_{config} {
  host_->intercept = [](ENetHost* /*host*/, ENetEvent* /*event*/) {
    return polling_transport->intercept_datagram() ? 0 : 1;
  };
}

void EnetTransportBase::poll_host() {
  const Time previous_poll_time = std::exchange(poll_time_, read_clock());
  sync_enet_clock(poll_time_);
  polling_transport = this;

  // Acknowledgements from the previous poll were deferred so that they could be piggybacked on a
  // response.
  for (ENetPeer* peer : recent_senders_) {
    if (!enet_list_empty(&peer->acknowledgements)) {
      schedule_flush(*peer);
    }
  }
  recent_senders_.clear();
  flush_peers();

  // `time_budget` reserves time for the simulation during a datagram flood. The budget grows with
  // the poll interval, because a slow server has more datagrams to read in each poll.
  const Time time_budget =
      std::clamp<Time>((poll_time_ - previous_poll_time) / 2, 6ms, 250ms) / config_.transport_count;
  while (service_peers({}) && read_clock() - poll_time_ < time_budget) {
  }
  // Maintenance runs after reading, to avoid retransmitting data that has just been acknowledged.
  if (poll_time_ >= next_maintenance_time_) {
    next_maintenance_time_ = poll_time_ + config_.maintenance_interval;
    service_peers(peers_);
  }
  drain_events();
}

// Sends and retransmits for `peers`, and receives from any peer. Returns true if more datagrams may
// be waiting.
bool EnetTransportBase::service_peers(std::span<ENetPeer> peers) {
  host_->totalReceivedPackets = 0;
  // Disables bandwidth recalculation, which would send a datagram to every peer on each connect and
  // disconnect.
  host_->recalculateBandwidthLimits = 0;
  set_visible_peers(peers);

  // `enet_host_service` fails on one invalid datagram, but reading must continue.
  const bool has_failed = enet_host_service(host_.get(), nullptr, 0) < 0;
  set_visible_peers(peers_);
  return has_failed || host_->totalReceivedPackets >= datagrams_per_service ||
         has_unread_datagrams();
}

// Filters the received datagram and selects its peer. Returns false if ENet must discard the
// datagram.
bool EnetTransportBase::intercept_datagram() {
  set_visible_peers(peers_);
  // ENet discards a new peer's data until its connect event has been consumed.
  drain_events();
  if (!accept_datagram() || host_->receivedDataLength < sizeof(enet_uint16)) {
    set_visible_peers(peers_.first(1));  // A client may need to send a response.
    return false;
  }

  enet_uint16 header = 0;
  std::memcpy(&header, host_->receivedData, sizeof header);
  const std::size_t slot_index = ENET_NET_TO_HOST_16(header) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (slot_index >= peers_.size()) {
    // The datagram is a connect command, so ENet chooses the slot.
    next_maintenance_time_ = poll_time_;
    return true;
  }

  // The peer array is narrowed to the sender, so the peer index in `header` is rewritten to 0.
  header &= ENET_HOST_TO_NET_16(static_cast<enet_uint16>(~ENET_PROTOCOL_MAXIMUM_PEER_ID));
  std::memcpy(host_->receivedData, &header, sizeof header);
  set_visible_peers(peers_.subspan(slot_index, 1));

  recent_senders_.push_back(&peers_[slot_index]);
  if (slots_[slot_index].backlog_bytes > max_unblocked_backlog_bytes) {
    schedule_flush(peers_[slot_index]);
  }
  return true;
}

void EnetTransportBase::set_visible_peers(std::span<ENetPeer> peers) {
  host_->peers = peers.data();
  host_->peerCount = peers.size();
}

void EnetTransportBase::send_to_peer(PeerId id, Channel channel, ByteView bytes) {
  ENetPeer* peer = find_peer(id);
  if (peer == nullptr) {
    return;
  }

  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_RELIABLE);
  Slot& slot = slots_[peer->incomingPeerID];
  slot.backlog_bytes += get_backlog_cost(*packet);
  packet->userData = &slot;
  packet->freeCallback = [](ENetPacket* freed_packet) {
    static_cast<Slot*>(freed_packet->userData)->backlog_bytes -= get_backlog_cost(*freed_packet);
  };
  if (enet_peer_send(peer, std::to_underlying(channel), packet) != 0) {
    enet_packet_destroy(packet);
  }
  peer->roundTripTimeVariance = std::max(peer->roundTripTimeVariance, min_round_trip_variance_ms);
  schedule_flush(*peer);
}

void EnetTransportBase::schedule_flush(ENetPeer& peer) {
  if (!std::exchange(slots_[peer.incomingPeerID].needs_flush, true)) {
    peers_to_flush_.push_back(&peer);
  }
}

void EnetTransportBase::flush_peers() {
  if (peers_to_flush_.empty()) {
    return;
  }

  sync_enet_clock(read_clock());
  for (ENetPeer* peer : peers_to_flush_) {
    slots_[peer->incomingPeerID].needs_flush = false;
    set_visible_peers({peer, 1});
    enet_host_flush(host_.get());
  }
  set_visible_peers(peers_);
  peers_to_flush_.clear();
}

void EnetTransportBase::close_peer(PeerId id) {
  if (ENetPeer* peer = find_peer(id)) {
    enet_peer_disconnect_later(peer, 0);
    slots_[peer->incomingPeerID].id = {};
    schedule_flush(*peer);
  }
}

ConnectionStats EnetTransportBase::get_peer_stats(PeerId id) const {
  const ENetPeer* peer = find_peer(id);
  if (peer == nullptr) {
    return {};
  }
  return {EnetTime{peer->roundTripTime},
          EnetTime{ENET_TIME_DIFFERENCE(host_->serviceTime, peer->lastReceiveTime)},
          slots_[peer->incomingPeerID].backlog_bytes};
}

// The id is chosen so that the id modulo `slots_.size()` is the peer's slot index.
PeerId EnetTransportBase::register_peer(ENetPeer& peer) {
  enet_peer_ping_interval(&peer, config_.ping_interval.count());
  enet_peer_timeout(&peer, 0, config_.timeout.count(), config_.timeout.count());
  return slots_[peer.incomingPeerID].id =
             PeerId{(++connection_count_ * slots_.size()) + peer.incomingPeerID};
}

ENetPeer* EnetTransportBase::find_peer(PeerId id) const {
  const std::size_t slot_index = std::to_underlying(id) % slots_.size();
  return id != PeerId{} && slots_[slot_index].id == id ? &peers_[slot_index] : nullptr;
}

void EnetTransportBase::report_peer_lost(const ENetPeer& peer) {
  if (is_open(peer)) {
    queue_event({TransportEventKind::lost, std::exchange(slots_[peer.incomingPeerID].id, {})});
  }
}

void EnetTransportBase::drain_events() {
  for (ENetEvent event{}; enet_host_check_events(host_.get(), &event) > 0;) {
    handle_event(event);
  }
}

void EnetTransportBase::handle_event(const ENetEvent& event) {
  using enum TransportEventKind;
  ENetPeer& peer = *event.peer;
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    const PeerId id = is_open(peer) ? get_peer_id(peer) : register_peer(peer);
    queue_event({.kind = connected, .peer = id, .sender_address = to_ip_address(peer.address)});
  } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
    const ByteView bytes{event.packet->data, event.packet->dataLength};
    if (is_open(peer)) {
      queue_event(
          {received, get_peer_id(peer), Channel{event.channelID}, {bytes.begin(), bytes.end()}});
    }
    enet_packet_destroy(event.packet);
  } else {
    report_peer_lost(peer);
  }
}

}  // namespace hearsay::protocol
