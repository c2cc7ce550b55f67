#include <algorithm>
#include <cerrno>
#include <cstring>
#include <future>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "protocol/transport/enet/enet_transport.h"
#include "protocol/transport/enet/enet_transport_base.h"
#include "protocol/transport/enet/packet_filter.h"
#include "shared/core/check.h"
#include "shared/core/clock.h"

namespace hearsay::protocol {
namespace {

// The timeout for a host name lookup. When it expires, a reconnection uses the previous address
// while the lookup continues.
constexpr Time lookup_timeout = 1s;

// Returns whether `datagram` is the verify-connect command for `connect_id`. The id is random, so
// only a recipient of the connect command can produce a match.
bool is_connect_verification(ByteView datagram, enet_uint32 connect_id) {
  ENetProtocolVerifyConnect command{};
  if (datagram.size() < sizeof(ENetProtocolHeader) + sizeof command) {
    return false;
  }
  std::memcpy(&command, datagram.subspan(sizeof(ENetProtocolHeader)).data(), sizeof command);
  const int command_type = command.header.command & ENET_PROTOCOL_COMMAND_MASK;
  return command_type == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT && command.connectID == connect_id;
}

bool is_ip_literal(const std::string& host_name) {
  ENetAddress address{};
  return enet_address_set_host_ip(&address, host_name.c_str()) == 0;
}

class EnetClientTransport final : public ClientTransport, private EnetTransportBase {
 public:
  EnetClientTransport(EnetHost enet_host, const ENetAddress& server, std::string host_name,
                      HostResolver resolver)
      : EnetTransportBase{std::move(enet_host), {2s, 5s, 10ms}},
        server_{server},
        host_name_{std::move(host_name)},
        resolver_{std::move(resolver)},
        is_loopback_only_{is_loopback(server)} {
    // ENet allocates a packet's full size when its first fragment arrives.
    get_host().maximumPacketSize = 4 << 20;
    get_host().maximumWaitingData = 2 * get_host().maximumPacketSize;
  }
  EnetClientTransport(const EnetClientTransport&) = delete;
  EnetClientTransport& operator=(const EnetClientTransport&) = delete;

  ~EnetClientTransport() override { disconnect_now(); }

  void connect() override {
    disconnect_now();
    reply_host_.reset();
    apply_lookup();
    if (std::exchange(is_reconnection_, true) && !lookup_.valid() && !is_ip_literal(host_name_)) {
      lookup_ = std::async(std::launch::async, resolver_, host_name_);
      lookup_deadline_ = read_clock() + lookup_timeout;
    }
    ENetPeer* peer = enet_host_connect(&get_host(), &server_, channel_count, 0);
    HEARSAY_CHECK(peer != nullptr);  // `disconnect_now` has freed the host's only slot.
    peer_id_ = register_peer(*peer);
  }

  std::vector<ClientTransportEvent> poll() override {
    poll_host();
    apply_lookup();
    cap_retransmission_timeouts();
    return std::exchange(events_, {});
  }

  void send(Channel channel, ByteView bytes) override { send_to_peer(peer_id_, channel, bytes); }
  void flush() override { flush_peers(); }
  void close() override { close_peer(peer_id_); }

  [[nodiscard]] Time get_round_trip_time() const override {
    return get_peer_stats(peer_id_).round_trip_time;
  }

 private:
  void queue_event(ServerTransportEvent event) override {
    events_.push_back({event.kind, event.channel, std::move(event.bytes)});
  }

  [[nodiscard]] ENetPeer& get_server_peer() const { return *get_host().peers; }

  // Flushes the host and disconnects immediately. Without the flush, a queued disconnect would
  // never be sent, and the server would keep sending the old connection's messages to the new
  // connection's port.
  void disconnect_now() {
    enet_host_flush(&get_host());
    enet_peer_disconnect_now(&get_server_peer(), 0);
  }

  template <class Visitor>
  void for_each_unacknowledged_command(Visitor visit) {
    ENetList* sent_commands = &get_server_peer().sentReliableCommands;
    for (auto* node = enet_list_begin(sent_commands); node != enet_list_end(sent_commands);
         node = node->next) {
      visit(*reinterpret_cast<ENetOutgoingCommand*>(node));
      get_server_peer().nextTimeout = get_host().serviceTime;
    }
  }

  [[nodiscard]] bool is_connecting() const {
    return get_server_peer().state == ENET_PEER_STATE_CONNECTING;
  }

  // If `lookup_` has finished, stores the resolved address in `server_` and redirects any pending
  // connection attempt to that address.
  void apply_lookup() {
    if (!lookup_.valid() || lookup_.wait_for(0s) != std::future_status::ready) {
      return;
    }
    const ENetAddress resolved_address =
        to_enet_address(lookup_.get().value_or(to_ip_address(server_)), server_.port);
    if (is_loopback_only_ && !is_loopback(resolved_address)) {
      return;
    }
    server_ = resolved_address;
    if (is_connecting()) {
      get_server_peer().address = server_;
    }
  }

  // Returns whether ENet may process the received datagram. For a Challenge, schedules an immediate
  // retransmission of the connect command with the cookie.
  bool accept_datagram() override {
    apply_lookup();
    // The previous address may have been reassigned to another server.
    const bool awaits_lookup = lookup_.valid() && get_poll_time() < lookup_deadline_;
    ENetAddress& sender = get_host().receivedAddress;
    if (awaits_lookup || sender.port != server_.port) {
      return false;
    }

    // A server bound to 0.0.0.0 replies from the address that its routing table selects. ENet
    // accepts only the address that it sends to, so the datagram's source is rewritten.
    const ByteView datagram{get_host().receivedData, get_host().receivedDataLength};
    if (is_connecting() && is_connect_verification(datagram, get_server_peer().connectID)) {
      reply_host_ = sender.host;
    }
    if (reply_host_ == sender.host) {
      sender.host = get_server_peer().address.host;
    }

    const auto cookie = parse_cookie(datagram);
    if (cookie && is_connecting()) {
      for_each_unacknowledged_command([&](ENetOutgoingCommand& outgoing_command) {
        outgoing_command.command.connect.data = *cookie;
        outgoing_command.roundTripTimeout = 0;
      });
    }
    return !cookie;
  }

  // Caps the retransmission timeout, which ENet starts at one round trip and doubles on each retry.
  void cap_retransmission_timeouts() {
    for_each_unacknowledged_command([](ENetOutgoingCommand& outgoing_command) {
      outgoing_command.roundTripTimeout =
          std::min(outgoing_command.roundTripTimeout, EnetTime{client_resend_interval}.count());
    });
  }

  PeerId peer_id_{};
  std::vector<ClientTransportEvent> events_;
  ENetAddress server_;
  std::string host_name_;
  HostResolver resolver_;
  // If true, the client connects only to loopback addresses, because a loopback server's key is not
  // pinned.
  bool is_loopback_only_;
  bool is_reconnection_ = false;           // Whether `connect` has already been called.
  std::optional<enet_uint32> reply_host_;  // The source address of the server's datagrams.
  std::future<std::optional<IpAddress>> lookup_;
  Time lookup_deadline_{};
};

}  // namespace

ClientEndpoint open_client_endpoint(const Address& server, HostResolver resolver) {
  const ENetAddress resolved_address = resolve_address(server, resolver);
  EnetHost host{enet_host_create(nullptr, 1, channel_count, 0, 0), enet_host_destroy};
  if (!host) {
    throw std::runtime_error{fmt::format("cannot open a socket: {}", std::strerror(errno))};
  }
  const auto socket = static_cast<int>(host->socket);
  return {std::make_unique<EnetClientTransport>(std::move(host), resolved_address, server.host,
                                                std::move(resolver)),
          server, is_loopback(resolved_address), socket};
}

}  // namespace hearsay::protocol
