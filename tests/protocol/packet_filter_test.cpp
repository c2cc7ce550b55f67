#include "protocol/transport/enet/packet_filter.h"

#include <algorithm>
#include <deque>

#include <gmock/gmock.h>

#include "protocol/transport/enet/enet_transport.h"
#include "tests/harness/raw_peer.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

// A fixture whose server has four peer slots and a limit of two peers per address.
class PacketFilter : public testing::Test {
 protected:
  using Kind = protocol::TransportEventKind;

  RawPeer& add_peer(int last_octet) {
    return peers.emplace_back(server.address.port, last_octet, [this] { poll(); });
  }

  void poll() {
    for (const protocol::ServerTransportEvent& event : server.transport->poll()) {
      events.push_back(event.kind);
    }
  }

  // Sends `commands` from `peer`, and returns the kinds of the server events that result.
  std::vector<Kind> send_and_get_events(RawPeer& peer, const Bytes& commands) {
    events.clear();
    peer.send_commands(commands);
    poll();
    return events;
  }

  protocol::ServerEndpoint server = protocol::open_server_endpoint({"127.0.0.1", 0}, 4, 2);
  std::deque<RawPeer> peers;
  std::vector<Kind> events;
};

TEST_F(PacketFilter, AnUnverifiedPeerHoldsNoSlotAndReceivesFewerBytesThanItSent) {
  for (int last_octet = 2; last_octet < 50; ++last_octet) {
    RawPeer& unverified_peer = add_peer(last_octet);
    EXPECT_NE(unverified_peer.request_cookie(), std::nullopt);
    EXPECT_LT(unverified_peer.bytes_received, unverified_peer.bytes_sent);
  }

  for (int last_octet = 50; last_octet < 54; ++last_octet) {
    EXPECT_TRUE(add_peer(last_octet).open_connection());
  }
  EXPECT_EQ(std::ranges::count(events, Kind::connected), 4);
}

TEST_F(PacketFilter, AClientPassesTheChallengeWithoutWaitingForAResend) {
  const protocol::ClientEndpoint client = protocol::open_client_endpoint(server.address);
  client.transport->connect();

  for (int round_trip = 0; round_trip < 3; ++round_trip) {
    if (!client.transport->poll().empty()) {
      client.transport->send(protocol::Channel::play, to_byte_view("Hello"));
      client.transport->flush();
    }
    poll();
  }

  EXPECT_EQ(events, (std::vector{Kind::connected, Kind::received}));
}

TEST_F(PacketFilter, AReconnectingClientLeavesNoStaleConnection) {
  const protocol::ClientEndpoint client = protocol::open_client_endpoint(server.address);
  client.transport->connect();
  ASSERT_TRUE(wait_until([&] {
    client.transport->poll();
    poll();
    return !events.empty();
  }));
  client.transport->poll();

  client.transport->close();
  client.transport->connect();
  poll();
  poll();

  EXPECT_EQ(events, (std::vector{Kind::connected, Kind::lost}));
}

TEST_F(PacketFilter, ACookieIsValidOnlyForTheEndpointThatReceivedIt) {
  ENetProtocolConnect connect_command = RawPeer::make_default_connect_command();
  connect_command.data = add_peer(2).request_cookie().value();

  for (const int last_octet : {2, 3}) {
    RawPeer& peer = add_peer(last_octet);
    send_and_get_events(peer, to_raw_bytes(connect_command));
    EXPECT_NE(protocol::parse_cookie(peer.receive_datagrams().at(0)), std::nullopt);
  }
}

TEST_F(PacketFilter, AConnectWithAnOutOfRangeMtuIsIgnored) {
  for (const enet_uint32 mtu : {576, 4096}) {
    ENetProtocolConnect connect_command = RawPeer::make_default_connect_command();
    connect_command.mtu = ENET_HOST_TO_NET_32(mtu);
    RawPeer& peer = add_peer(2);
    send_and_get_events(peer, to_raw_bytes(connect_command));
    EXPECT_TRUE(peer.receive_datagrams().empty());
  }
}

TEST_F(PacketFilter, OneAddressCannotOccupyEverySlotAndHalfOpenSlotsExpire) {
  EXPECT_TRUE(add_peer(2).acquire_slot());
  EXPECT_TRUE(add_peer(2).acquire_slot());
  EXPECT_FALSE(add_peer(2).acquire_slot());
  EXPECT_TRUE(add_peer(3).open_connection());

  // Without the filter, ENet would keep a half-open slot for 30 s.
  const auto acquire_slot = [this] {
    return RawPeer{server.address.port, 2, [this] { poll(); }}.acquire_slot();
  };
  EXPECT_TRUE(wait_until(acquire_slot, 4 * protocol::half_open_timeout));
}

TEST_F(PacketFilter, APeerWithAnIncompleteDisconnectIsDropped) {
  RawPeer& peer = add_peer(2);
  ASSERT_TRUE(peer.open_connection());

  // ENet never acknowledges a command whose datagram header has no sent time, and then waits
  // indefinitely for that acknowledgement to be sent.
  Bytes datagram = to_raw_bytes(peer.get_header());
  append_bytes(
      datagram,
      to_raw_bytes(ENetProtocolDisconnect{
          {ENET_PROTOCOL_COMMAND_DISCONNECT | int{ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE}, 0xff}}));
  peer.send_datagram(datagram);
  const auto poll_for_second_event = [this] {
    poll();
    return events.size() >= 2;
  };
  ASSERT_TRUE(wait_until(poll_for_second_event, 4 * protocol::half_open_timeout));

  EXPECT_EQ(events, (std::vector{Kind::connected, Kind::lost}));
}

TEST_F(PacketFilter, EmptyAndOversizedDatagramsDoNotBlockLaterMessages) {
  RawPeer& peer = add_peer(2);
  ASSERT_TRUE(peer.open_connection());

  for (int iteration = 0; iteration < 100; ++iteration) {
    peer.send_datagram(Bytes(5000));
    peer.send_datagram({});
  }

  EXPECT_EQ(send_and_get_events(peer, RawPeer::make_message(1, 20)), std::vector{Kind::received});
}

TEST_F(PacketFilter, AFragmentIsRejected) {
  RawPeer& peer = add_peer(2);
  ASSERT_TRUE(peer.open_connection());

  EXPECT_TRUE(send_and_get_events(peer, RawPeer::make_fragment(1, 1, 1)).empty());
  EXPECT_TRUE(send_and_get_events(peer, RawPeer::make_fragment(1, 30 << 20, 1 << 20)).empty());

  EXPECT_EQ(send_and_get_events(peer, RawPeer::make_message(1, 20)), std::vector{Kind::received});
  EXPECT_EQ(server.transport->get_traffic_counters().rejected_datagrams, 2);
}

TEST_F(PacketFilter, APeerThatKeepsSendingAfterASequenceGapIsDropped) {
  for (const std::size_t size : {0, 1000}) {
    RawPeer& peer = add_peer(2);
    ASSERT_TRUE(peer.open_connection());

    int sequence_number = 2;
    while (sequence_number < 1000 &&
           send_and_get_events(peer, RawPeer::make_message(sequence_number, size)).empty()) {
      ++sequence_number;
    }
    EXPECT_EQ(events, std::vector{Kind::lost});
    EXPECT_EQ(sequence_number, size == 0 ? protocol::max_messages_ahead + 1 : 134);
  }
}

TEST_F(PacketFilter, AWallClockChangeDropsNoPeer) {
  RawPeer& peer = add_peer(2);
  ASSERT_TRUE(peer.open_connection());
  server.transport->send(protocol::PeerId{1}, protocol::Channel::play, to_byte_view("Hello"));
  server.transport->flush();

  enet_time_set(enet_time_get() + 3'600'000);

  EXPECT_EQ(send_and_get_events(peer, RawPeer::make_message(1, 20)), std::vector{Kind::received});
}

}  // namespace
}  // namespace hearsay::test
