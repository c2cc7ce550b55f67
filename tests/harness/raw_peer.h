#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <enet/enet.h>

#include "shared/core/bytes.h"

namespace hearsay::test {

// Returns the object representation of `command`, followed by `padding` zero bytes.
template <class Command>
Bytes to_raw_bytes(const Command& command, std::size_t padding = 0) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(&command);
  Bytes bytes(first, first + sizeof command);
  bytes.resize(bytes.size() + padding);
  return bytes;
}

// Builds raw ENet datagrams, and sends them from 127.0.0.N to a server on 127.0.0.1.
class RawPeer {
 public:
  // Binds a socket to 127.0.0.`last_octet`. `poll_server` is called so that the server processes
  // pending datagrams.
  RawPeer(std::uint16_t server_port, int last_octet, std::function<void()> poll_server);
  RawPeer(const RawPeer&) = delete;
  RawPeer& operator=(const RawPeer&) = delete;
  ~RawPeer() { enet_socket_destroy(socket_); }

  static ENetProtocolConnect make_default_connect_command();
  static Bytes make_message(int sequence_number, std::size_t size);
  static Bytes make_fragment(int sequence_number, std::uint32_t total_size,
                             std::uint32_t fragment_count);

  void send_datagram(ByteView datagram);

  // Sends `commands` in one datagram. The header has the assigned peer slot, or marks the peer as
  // unconnected if no slot is assigned.
  void send_commands(ByteView commands);

  // Returns the header, in network byte order, of a datagram that has no timestamp.
  [[nodiscard]] enet_uint16 get_header() const { return ENET_HOST_TO_NET_16(header_); }

  // Returns all the datagrams that have arrived since the last call.
  std::vector<Bytes> receive_datagrams();

  // Sends a connect command, and returns the cookie in the response, or nullopt if there is none.
  std::optional<enet_uint32> request_cookie();

  // `acquire_slot` starts the handshake and leaves the connection half-open, and `open_connection`
  // completes the handshake. Both return false if the server assigns no slot.
  bool acquire_slot();
  bool open_connection();

  std::size_t bytes_sent = 0;
  std::size_t bytes_received = 0;

 private:
  ENetSocket socket_;
  ENetAddress server_address_;
  std::function<void()> poll_server_;
  enet_uint16 header_ = ENET_PROTOCOL_MAXIMUM_PEER_ID;
  enet_uint16 verify_sent_time_ = 0;
};

}  // namespace hearsay::test
