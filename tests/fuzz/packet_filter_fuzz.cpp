// Sends the input to a server's ENet transport from an unconnected peer, a half-open connection and
// an open connection. Each input record consists of a sender selector byte, a length byte and the
// payload.

#include "protocol/transport/enet/enet_transport.h"
#include "tests/fuzz/target.h"
#include "tests/harness/raw_peer.h"

namespace hearsay::test {

namespace {

void fuzz_packet_filter(ByteView input) {
  const protocol::ServerEndpoint server = protocol::open_server_endpoint({"127.0.0.1", 0}, 4, 2);
  bool has_accepted_unconnected_peer = false;
  const auto poll_server = [&] {
    for (const protocol::ServerTransportEvent& event : server.transport->poll()) {
      has_accepted_unconnected_peer =
          has_accepted_unconnected_peer || event.sender_address == IpAddress{0x7f'00'00'02};
      server.transport->send(event.peer, event.channel, event.bytes);
    }
  };
  std::array<RawPeer, 3> peers{{{server.address.port, 2, poll_server},
                                {server.address.port, 3, poll_server},
                                {server.address.port, 4, poll_server}}};
  peers[1].acquire_slot();
  peers[2].open_connection();

  while (input.size() >= 2) {
    const int selector = input[0];
    const ByteView payload =
        input.subspan(2, std::min<std::size_t>(input[1] << (selector / 64), input.size() - 2));
    input = input.subspan(2 + payload.size());

    RawPeer& peer = peers.at(selector % 3);
    (selector & 4) != 0 ? peer.send_datagram(payload) : peer.send_commands(payload);
    poll_server();
  }

  peers[0].receive_datagrams();
  check_invariant(!has_accepted_unconnected_peer, "an unconnected peer is assigned no slot");
  check_invariant(peers[0].bytes_received <= peers[0].bytes_sent,
                  "an unconnected peer receives no more bytes than it sent");
}

std::vector<Bytes> create_packet_filter_seeds() {
  std::vector<Bytes> seeds;
  for (const Bytes& commands :
       {to_raw_bytes(RawPeer::make_default_connect_command()), RawPeer::make_message(1, 20),
        RawPeer::make_message(3, 0), RawPeer::make_fragment(1, 9, 2)}) {
    for (const std::uint8_t sender : Bytes{0, 1, 2}) {
      append_bytes(seeds.emplace_back(Bytes{sender, static_cast<std::uint8_t>(commands.size())}),
                   commands);
    }
  }
  return seeds;
}

const FuzzTarget packet_filter_target{"guard", fuzz_packet_filter, create_packet_filter_seeds};

}  // namespace

}  // namespace hearsay::test
