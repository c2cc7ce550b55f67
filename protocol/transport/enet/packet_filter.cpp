#include "protocol/transport/enet/packet_filter.h"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include <sodium.h>

#include "protocol/channel.h"
#include "protocol/crypto/crypto.h"

namespace hearsay::protocol {
namespace {

using FilterAction = PacketFilter::FilterResult::Kind;

// The cookie rotation period. A cookie is valid in its own period and the next.
constexpr Time cookie_period = 10s;
constexpr enet_uint8 disconnect_command =
    ENET_PROTOCOL_COMMAND_DISCONNECT | int{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};

static_assert(sizeof(Challenge) < sizeof(ENetProtocolConnect),
              "A challenge must be smaller than a connect command, to prevent amplification");

// Consumes and returns a `T` from the front of `bytes`. Returns nullopt if `bytes` is too short.
template <class T>
std::optional<T> consume_struct(ByteView& bytes) {
  if (bytes.size() < sizeof(T)) {
    return std::nullopt;
  }
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.subspan(sizeof value);
  return value;
}

int peek_command_type(ByteView commands) {
  return commands.empty() ? 0 : commands.front() & ENET_PROTOCOL_COMMAND_MASK;
}

// Returns whether `command` requests no bandwidth limit. A limit on one peer would add server
// processing time for every other peer.
template <class Command>
bool has_unlimited_bandwidth(const Command& command) {
  return command.incomingBandwidth == 0 && command.outgoingBandwidth == 0;
}

bool is_valid_connect(const ENetProtocolConnect& connect) {
  const std::size_t mtu = ENET_NET_TO_HOST_32(connect.mtu);
  return mtu >= min_mtu && mtu <= max_mtu && has_unlimited_bandwidth(connect) &&
         ENET_NET_TO_HOST_32(connect.channelCount) == channel_count &&
         ENET_NET_TO_HOST_16(connect.outgoingPeerID) < ENET_PROTOCOL_MAXIMUM_PEER_ID;
}

FilterAction filter_reliable_message(const ENetPeer& peer, ByteView& commands) {
  const auto message = consume_struct<ENetProtocolSendReliable>(commands);
  if (!message || message->header.channelID >= peer.channelCount ||
      ENET_NET_TO_HOST_16(message->dataLength) > commands.size()) {
    return FilterAction::drop;
  }
  commands = commands.subspan(ENET_NET_TO_HOST_16(message->dataLength));

  // A peer that exceeds a limit is disconnected, because dropping the datagram would permanently
  // block any other message in that datagram.
  const auto sequence_gap = static_cast<std::int16_t>(
      ENET_NET_TO_HOST_16(message->header.reliableSequenceNumber) -
      peer.channels[message->header.channelID].incomingReliableSequenceNumber);
  return sequence_gap > max_messages_ahead || peer.totalWaitingData > max_waiting_bytes
             ? FilterAction::disconnect
             : FilterAction::accept;
}

// Consumes one command from `commands` and returns the filter action. Fragments are rejected,
// because every client message is reliable and fits in one datagram.
FilterAction filter_command(const ENetPeer& peer, ByteView& commands) {
  const auto accept_if = [](bool is_valid) {
    return is_valid ? FilterAction::accept : FilterAction::drop;
  };
  switch (peek_command_type(commands)) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return filter_reliable_message(peer, commands);
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
      return accept_if(consume_struct<ENetProtocolAcknowledge>(commands).has_value());
    case ENET_PROTOCOL_COMMAND_PING:
      return accept_if(consume_struct<ENetProtocolPing>(commands).has_value());
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
      return accept_if(consume_struct<ENetProtocolDisconnect>(commands).has_value());
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT: {
      const auto limit = consume_struct<ENetProtocolBandwidthLimit>(commands);
      return accept_if(limit && has_unlimited_bandwidth(*limit));
    }
    default:
      return FilterAction::drop;
  }
}

}  // namespace

std::optional<enet_uint32> parse_cookie(ByteView datagram) {
  const auto challenge = consume_struct<Challenge>(datagram);
  if (!challenge || !datagram.empty() ||
      challenge->disconnect.header.command != disconnect_command ||
      challenge->disconnect.data == 0) {
    return std::nullopt;
  }
  return enet_uint32{challenge->disconnect.data};
}

IpAddress to_ip_address(const ENetAddress& address) {
  return IpAddress{ENET_NET_TO_HOST_32(address.host)};
}

PacketFilter::PacketFilter(const ENetHost& host)
    : host_{host}, cookie_secret_{generate_secret_key()}, command_limiters_(host.peerCount) {}

PacketFilter::FilterResult PacketFilter::filter_datagram(Time now) {
  ByteView remaining{host_.receivedData, host_.receivedDataLength};
  const int header = ENET_NET_TO_HOST_16(consume_struct<enet_uint16>(remaining).value_or(0xffff));
  const bool has_time = (header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  if (host_.receivedDataLength > max_mtu || (header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0 ||
      (has_time && !consume_struct<enet_uint16>(remaining))) {
    return {};
  }

  const std::size_t slot_index = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (slot_index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    return filter_connect(remaining, now);
  }
  return slot_index < host_.peerCount ? filter_commands(host_.peers[slot_index], remaining, now)
                                      : FilterResult{};
}

// Returns the action for a connect command, which must contain a valid cookie. Only a sender that
// can receive datagrams at its source address obtains the cookie.
PacketFilter::FilterResult PacketFilter::filter_connect(ByteView commands, Time now) {
  const bool is_connect_command = peek_command_type(commands) == ENET_PROTOCOL_COMMAND_CONNECT;
  const auto connect = consume_struct<ENetProtocolConnect>(commands);
  if (!is_connect_command || !connect || !commands.empty() || !is_valid_connect(*connect)) {
    return {};
  }

  const enet_uint32 cookie = compute_cookie(now);
  if (connect->data == cookie || connect->data == compute_cookie(now - cookie_period)) {
    const IpAddress address = to_ip_address(host_.receivedAddress);
    const bool is_within_rate_limit =
        address == IpAddress::loopback || connect_limiter_.try_acquire(address, now);
    return {is_within_rate_limit ? FilterAction::accept : FilterAction::drop};
  }
  return {challenge_limiter_.try_acquire(challenge_rate, now) ? FilterAction::challenge
                                                              : FilterAction::drop,
          {connect->outgoingPeerID, {{disconnect_command, 0xff}, cookie}}};
}

PacketFilter::FilterResult PacketFilter::filter_commands(ENetPeer& peer, ByteView commands,
                                                         Time now) {
  const ENetAddress& sender = host_.receivedAddress;
  if (peer.state == ENET_PEER_STATE_DISCONNECTED || peer.address.host != sender.host ||
      peer.address.port != sender.port) {
    return {};
  }

  int cost = 1;
  for (int count = 0; !commands.empty(); ++count) {
    cost += peek_command_type(commands) == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE ? 0 : 1;
    const FilterAction action = count < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS
                                    ? filter_command(peer, commands)
                                    : FilterAction::drop;
    if (action != FilterAction::accept) {
      return {.kind = action, .peer = &peer};
    }
  }
  const bool is_within_rate_limit =
      command_limiters_[peer.incomingPeerID].try_acquire(peer_command_rate, now, cost);
  return {is_within_rate_limit ? FilterAction::accept : FilterAction::drop};
}

// Returns the cookie for the sender's address at `time`. The result is never 0, which is the value
// in a client's first connect command.
enet_uint32 PacketFilter::compute_cookie(Time time) const {
  const std::array<std::int64_t, 3> hash_input{host_.receivedAddress.host,
                                               host_.receivedAddress.port, time / cookie_period};
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), reinterpret_cast<const std::uint8_t*>(hash_input.data()),
                   sizeof hash_input, cookie_secret_.data());
  return static_cast<enet_uint32>(std::bit_cast<std::uint64_t>(hash)) | 1U;
}

}  // namespace hearsay::protocol
