#include "tests/harness/raw_peer.h"

#include <cstring>
#include <stdexcept>

#include "protocol/channel.h"
#include "protocol/transport/enet/packet_filter.h"

namespace hearsay::test {
namespace {

ENetProtocolCommandHeader make_reliable_header(int command, enet_uint8 channel,
                                               int sequence_number) {
  return {static_cast<enet_uint8>(command | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE), channel,
          ENET_HOST_TO_NET_16(static_cast<enet_uint16>(sequence_number))};
}

}  // namespace

RawPeer::RawPeer(std::uint16_t server_port, int last_octet, std::function<void()> poll_server)
    : socket_{enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)},
      server_address_{ENET_HOST_TO_NET_32(0x7f'00'00'01), server_port},
      poll_server_{std::move(poll_server)} {
  const ENetAddress local_address{ENET_HOST_TO_NET_32(0x7f'00'00'00 + (last_octet & 0xff)), 0};
  if (enet_socket_bind(socket_, &local_address) != 0) {
    throw std::runtime_error{"cannot bind to loopback"};
  }
  enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
}

ENetProtocolConnect RawPeer::make_default_connect_command() {
  return {.header = make_reliable_header(ENET_PROTOCOL_COMMAND_CONNECT, 0xff, 1),
          .incomingSessionID = 0xff,
          .outgoingSessionID = 0xff,
          .mtu = ENET_HOST_TO_NET_32(1400),
          .channelCount = ENET_HOST_TO_NET_32(protocol::channel_count),
          .connectID = 1};
}

Bytes RawPeer::make_message(int sequence_number, std::size_t size) {
  return to_raw_bytes(
      ENetProtocolSendReliable{
          make_reliable_header(ENET_PROTOCOL_COMMAND_SEND_RELIABLE, 0, sequence_number),
          ENET_HOST_TO_NET_16(static_cast<enet_uint16>(size))},
      size);
}

Bytes RawPeer::make_fragment(int sequence_number, std::uint32_t total_size,
                             std::uint32_t fragment_count) {
  const ENetProtocolCommandHeader header =
      make_reliable_header(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, 0, sequence_number);
  return to_raw_bytes(ENetProtocolSendFragment{.header = header,
                                               .startSequenceNumber = header.reliableSequenceNumber,
                                               .dataLength = ENET_HOST_TO_NET_16(1),
                                               .fragmentCount = ENET_HOST_TO_NET_32(fragment_count),
                                               .totalLength = ENET_HOST_TO_NET_32(total_size)},
                      1);
}

void RawPeer::send_datagram(ByteView datagram) {
  Bytes datagram_copy(datagram.begin(), datagram.end());
  const ENetBuffer buffer{datagram_copy.data(), datagram_copy.size()};
  enet_socket_send(socket_, &server_address_, &buffer, 1);
  bytes_sent += datagram_copy.size();
}

void RawPeer::send_commands(ByteView commands) {
  Bytes datagram = to_raw_bytes(
      ENetProtocolHeader{ENET_HOST_TO_NET_16(header_ | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)});
  append_bytes(datagram, commands);
  send_datagram(datagram);
}

std::vector<Bytes> RawPeer::receive_datagrams() {
  std::vector<Bytes> datagrams;
  std::array<std::uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> storage{};
  ENetBuffer buffer{storage.data(), storage.size()};
  for (int size = 0; (size = enet_socket_receive(socket_, nullptr, &buffer, 1)) > 0;) {
    datagrams.emplace_back(storage.begin(), storage.begin() + size);
    bytes_received += size;
  }
  return datagrams;
}

std::optional<enet_uint32> RawPeer::request_cookie() {
  send_commands(to_raw_bytes(make_default_connect_command()));
  poll_server_();
  const std::vector<Bytes> responses = receive_datagrams();
  return responses.empty() ? std::nullopt : protocol::parse_cookie(responses.back());
}

bool RawPeer::acquire_slot() {
  ENetProtocolConnect connect_command = make_default_connect_command();
  connect_command.data = request_cookie().value_or(0);
  send_commands(to_raw_bytes(connect_command));
  poll_server_();

  struct [[gnu::packed]] {
    ENetProtocolHeader header;
    ENetProtocolVerifyConnect verify;
  } response{};
  const std::vector<Bytes> responses = receive_datagrams();
  if (responses.empty() || responses.front().size() < sizeof response) {
    return false;
  }
  std::memcpy(&response, responses.front().data(), sizeof response);
  header_ = static_cast<enet_uint16>(ENET_NET_TO_HOST_16(response.verify.outgoingPeerID) |
                                     response.verify.outgoingSessionID
                                         << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
  verify_sent_time_ = response.header.sentTime;
  return true;
}

bool RawPeer::open_connection() {
  if (!acquire_slot()) {
    return false;
  }
  send_commands(to_raw_bytes(ENetProtocolAcknowledge{
      {ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 0xff}, ENET_HOST_TO_NET_16(1), verify_sent_time_}));
  poll_server_();
  return true;
}

}  // namespace hearsay::test
