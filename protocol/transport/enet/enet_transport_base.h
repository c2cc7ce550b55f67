#pragma once

// The code that the server's and the client's ENet transports share.

#include <memory>
#include <span>
#include <vector>

#include <enet/enet.h>

#include "protocol/transport/address.h"
#include "protocol/transport/enet/enet_transport.h"
#include "protocol/transport/transport.h"

namespace hearsay::protocol {

using EnetTime = std::chrono::duration<enet_uint32, std::milli>;
using EnetHost = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

// Resolves `address` with `resolver`. Throws a std::runtime_error if the lookup fails.
ENetAddress resolve_address(const Address& address, const HostResolver& resolver = look_up_host);

ENetAddress to_enet_address(IpAddress address, std::uint16_t port);

bool is_loopback(const ENetAddress& address);

// The base class of the ENet transports. Every ENet call iterates over all of the host's peers,
// which costs more than processing the datagrams, so this class narrows the host's peer array to
// the peer that has pending work.
class EnetTransportBase {
 public:
  EnetTransportBase(const EnetTransportBase&) = delete;
  EnetTransportBase& operator=(const EnetTransportBase&) = delete;
  virtual ~EnetTransportBase() = default;

 protected:
  struct Config {
    EnetTime ping_interval;
    EnetTime timeout;
    // The time between two passes over all peers, for retransmissions and pings.
    Time maintenance_interval;
    int transport_count = 1;  // The number of transports that share the time budget of one poll.
  };

  EnetTransportBase(EnetHost host, Config config);

  // Receives and retransmits without blocking, and passes each event to `queue_event`.
  void poll_host();
  void send_to_peer(PeerId id, Channel channel, ByteView bytes);
  void flush_peers();
  void close_peer(PeerId id);
  [[nodiscard]] ConnectionStats get_peer_stats(PeerId id) const;

  // Stores `event` for the result of the current poll.
  virtual void queue_event(ServerTransportEvent event) = 0;
  // Returns whether ENet may process the datagram that has just been received.
  virtual bool accept_datagram() = 0;
  [[nodiscard]] virtual bool has_unread_datagrams() const { return false; }

  [[nodiscard]] ENetHost& get_host() const { return *host_; }
  [[nodiscard]] Time get_poll_time() const { return poll_time_; }
  [[nodiscard]] bool is_open(const ENetPeer& peer) const { return get_peer_id(peer) != PeerId{}; }

  // Assigns a new id to `peer` and returns the id.
  PeerId register_peer(ENetPeer& peer);
  // Queues a `lost` event for `peer` if its connection is open.
  void report_peer_lost(const ENetPeer& peer);

 private:
  struct Slot {
    PeerId id{};  // The connection's id, or 0 if the connection is closed.
    std::size_t backlog_bytes = 0;
    bool needs_flush = false;
  };

  [[nodiscard]] PeerId get_peer_id(const ENetPeer& peer) const {
    return slots_[peer.incomingPeerID].id;
  }
  [[nodiscard]] ENetPeer* find_peer(PeerId id) const;

  bool service_peers(std::span<ENetPeer> peers);
  bool intercept_datagram();
  void set_visible_peers(std::span<ENetPeer> peers);
  void schedule_flush(ENetPeer& peer);
  void drain_events();
  void handle_event(const ENetEvent& event);

  // The transport that is being polled. The intercept callback needs this pointer, because ENetHost
  // has no user data field.
  static inline thread_local EnetTransportBase* polling_transport = nullptr;

  // The state of each peer slot. Must outlive `host_`, whose packets point into this vector.
  std::vector<Slot> slots_;
  EnetHost host_;
  std::span<ENetPeer> peers_;
  Config config_;
  std::vector<ENetPeer*> peers_to_flush_;
  // The senders in the last poll, which may need an acknowledgement.
  std::vector<ENetPeer*> recent_senders_;
  std::uint64_t connection_count_ = 0;
  Time poll_time_{};
  Time next_maintenance_time_{};
};

}  // namespace hearsay::protocol
