#include <gmock/gmock.h>

#include "protocol/codec/protocol_header.h"
#include "protocol/crypto/handshake.h"
#include "server/runtime/replay_server/replay_server.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using protocol::Channel;
using protocol::NetworkSimulator;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr const char* coin_dialog = R"({"entry": ["Here is a secret coin. !give coins 1 @entry"]})";

// A client that sends arbitrary bytes, without validation.
class RawClient {
 public:
  // `advance_time` runs the server for the given duration.
  RawClient(NetworkSimulator& network, std::function<void(Time)> advance_time)
      : advance_time_{std::move(advance_time)}, transport_{network.open_client()} {
    transport_->connect();
  }
  explicit RawClient(TestServer& server)
      : RawClient{server.get_network(),
                  [&server](Time duration) { server.advance_time(duration); }} {}

  // Sends `bytes` on `channel`, and returns the events that arrive within 100 ms.
  std::vector<protocol::ClientTransportEvent> send(Channel channel, ByteView bytes) {
    transport_->send(channel, bytes);
    return receive_events(100ms);
  }

  // Returns the events that arrive within `duration`.
  std::vector<protocol::ClientTransportEvent> receive_events(Time duration) {
    advance_time_(duration);
    auto events = transport_->poll();
    is_dropped = is_dropped || (!events.empty() && events.back().kind == Kind::lost);
    return events;
  }

  void join() {
    protocol::Handshake handshake{protocol::Handshake::Role::initiator, protocol::protocol_header,
                                  protocol::derive_key_pair(CryptoKey{1})};
    const Bytes reply =
        send(Channel::play, protocol::prepend_protocol_header(handshake.write_message({}).value()))
            .back()
            .bytes;
    handshake.read_message(ByteView{reply}.subspan(protocol::protocol_header.size()));
    send(Channel::play, handshake.write_message(protocol::encode_hello({"mallory"})).value());
    cipher_ = handshake.derive_ciphers().send_cipher;
  }

  void send_encrypted(Channel channel, ByteView message, int repeat_count = 1) {
    for (; repeat_count > 1; --repeat_count) {
      transport_->send(channel, cipher_.encrypt(channel, message));
    }
    send(channel, cipher_.encrypt(channel, message));
  }

  bool is_dropped = false;

 private:
  using Kind = protocol::TransportEventKind;

  std::function<void(Time)> advance_time_;
  std::unique_ptr<protocol::ClientTransport> transport_;
  protocol::Cipher cipher_{CryptoKey{}};
};

void expect_only_sender_dropped(const std::string& expected_log_text,
                                const std::function<void(RawClient&)>& send_violation) {
  TestServer server{create_world_with_mara(coin_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  RawClient mallory{server};

  send_violation(mallory);

  EXPECT_TRUE(mallory.is_dropped) << expected_log_text;
  EXPECT_THAT(server.get_log(), HasSubstr(expected_log_text));
  EXPECT_EQ(ada.press_a(), "Here is a secret coin.");
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);
}

TEST(Sessions, AnInvalidHeaderDropsOnlyItsSender) {
  expect_only_sender_dropped("is not a Hearsay client", [](RawClient& client) {
    client.send(Channel::play, to_byte_view("GET /"));
  });
  expect_only_sender_dropped("failed the handshake", [](RawClient& client) {
    client.send(Channel::play, protocol::protocol_header);
  });
  expect_only_sender_dropped("invalid for its channel or session phase", [](RawClient& client) {
    client.send(Channel::downloads, protocol::encode_chunk_request({}));
  });
}

TEST(Sessions, AnInvalidMessageDropsOnlyItsSender) {
  struct ProtocolViolation {
    std::string name;
    Channel channel;
    Bytes message;
    int repeat_count = 1;
  };
  const Bytes sync_request = protocol::encode_request(protocol::Sync{});

  for (const ProtocolViolation& violation : std::vector<ProtocolViolation>{
           {"malformed", Channel::play, Bytes(40, 7)},
           {"malformed", Channel::play, {}},
           {"oversized", Channel::play, Bytes(2000)},
           {"invalid for its channel or session phase", Channel::motion, sync_request},
           {"too many messages", Channel::play, sync_request, 2000},
           {"an unknown file", Channel::downloads, protocol::encode_chunk_request({})}}) {
    expect_only_sender_dropped(violation.name, [&](RawClient& client) {
      client.join();
      client.send_encrypted(Channel::play, sync_request);
      ASSERT_FALSE(client.is_dropped);
      client.send_encrypted(violation.channel, violation.message, violation.repeat_count);
    });
  }
}

TEST(Sessions, NoDialogueOrNameIsInTheBytesOnTheWire) {
  TestServer server{create_world_with_mara(coin_dialog)};
  std::string wire_bytes;
  server.get_network().set_packet_listener([&](const NetworkSimulator::Packet& packet) {
    wire_bytes += to_string_view(packet.event.bytes);
  });

  EXPECT_EQ(server.connect_client("adelaide").press_a(), "Here is a secret coin.");

  // Finding the plaintext protocol header confirms that the packet listener captured the traffic.
  EXPECT_THAT(wire_bytes, HasSubstr("Hearsay"));
  for (const char* word : {"secret", "adelaide", "mara", "Talk"}) {
    EXPECT_THAT(wire_bytes, Not(HasSubstr(word)));
  }
  server.get_network().set_packet_listener({});
}

TEST(Sessions, AReplayedPacketHasNoEffect) {
  TestServer server{create_world_with_mara(coin_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  std::vector<NetworkSimulator::Packet> sent_packets;
  server.get_network().set_packet_listener(
      [&](const NetworkSimulator::Packet& packet) { sent_packets.push_back(packet); });
  ada.press_a();
  server.get_network().set_packet_listener({});
  ASSERT_TRUE(sent_packets.at(0).is_to_server);

  server.get_network().post_packet(sent_packets.at(0));
  server.advance_time(2s);

  EXPECT_THAT(server.get_log(), HasSubstr("failed authentication"));
  EXPECT_EQ(ada.refresh_view(), "Here is a secret coin.");
  EXPECT_EQ(ada.get_coins(), 1);
}

TEST(Sessions, AClientWithAnotherProtocolVersionReceivesTheServers) {
  TestServer server{TestWorld{}};
  Bytes header = protocol::prepend_protocol_header({});
  ++header.back();

  const auto events = RawClient{server}.send(Channel::play, header);

  EXPECT_EQ(protocol::parse_protocol_version(events.at(1).bytes), protocol::version);
}

TEST(Sessions, ANameThatIsTakenOrUnprintableIsRejected) {
  TestServer server{TestWorld{}};
  RawClient{server}.join();

  EXPECT_THAT([&] { server.connect_client("Mallory"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is taken on this server; choose")));
  EXPECT_THAT([&] { server.connect_client("a\nb"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("Choose a name of 1 to 24")));
}

TEST(Sessions, AFullServerRejectsAJoinWithTheReason) {
  TestServer server{TestWorld{}, {}, {.admission = {.max_players = 1}}};
  server.connect_client("ada");

  EXPECT_THAT([&] { server.connect_client("ben"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("The server is full")));
}

TEST(Sessions, AnAccountThatConnectsTwiceHasOneCharacterWithTheNewestState) {
  TestServer server{create_world_with_mara(coin_dialog)};
  TestClient first_client = server.connect_client("ada");
  first_client.press_a();
  first_client.press_a();

  TestClient second_client = server.connect_client("ada");

  EXPECT_EQ(first_client.get_client().get_status_text(), "You have joined from somewhere else.");
  EXPECT_EQ(second_client.get_coins(), 1);
  EXPECT_THAT(second_client.get_visible_names(), ElementsAre("mara"));
}

TEST(Sessions, APlayerSeesOnlyNearbyPlayers) {
  TestServer server{TestWorld{100}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ben.run_command("goto 28 5");
  EXPECT_THAT(ada.get_visible_names(), ElementsAre("ben"));

  ben.run_command("goto 35 5");
  EXPECT_THAT(ada.get_visible_names(), IsEmpty());

  ben.run_command("goto 20 5");
  EXPECT_EQ(ada.get_connection().get_body_sampler().get_remote_bodies().at(0).pose.position,
            ben.get_position());

  server.disconnect_client(ben);
  server.advance_time(200ms);
  EXPECT_THAT(ada.get_visible_names(), IsEmpty());
}

// Provides a replay server and a client that has connected to it.
class ReplayConnection : public testing::Test {
 protected:
  std::filesystem::path record_session() {
    TestServer server{content, {}, {.recording_directory = temporary_directory / "recordings"}};
    server.connect_client("ada").run_command("wait 1");
    server.stop_server();
    return list_files(temporary_directory / "recordings", ".rec").at(0);
  }

  void advance_time(Time duration) {
    for (Time elapsed{}; elapsed < duration; elapsed += runtime::batch_interval) {
      network.advance_time(runtime::batch_interval);
      replay_server.run_batch(network.get_time());
    }
  }

  TemporaryDirectory temporary_directory;
  std::shared_ptr<const Content> content = TestWorld{}.load_content();
  NetworkSimulator network{{}};
  std::unique_ptr<protocol::ServerTransport> transport = network.open_server();
  runtime::ReplayServer replay_server{
      {record_session(), content}, *transport, protocol::derive_key_pair({2}), {}};
  RawClient client{network, [this](Time duration) { advance_time(duration); }};
};

TEST_F(ReplayConnection, IsDroppedForRequestingAMissingFile) {
  client.join();
  client.send_encrypted(Channel::play, protocol::encode_request(protocol::Sync{}));
  ASSERT_FALSE(client.is_dropped);

  client.send_encrypted(Channel::downloads, protocol::encode_chunk_request({}));

  EXPECT_TRUE(client.is_dropped);
}

TEST_F(ReplayConnection, IsDroppedAfterTheHandshakeTimeout) {
  client.receive_events(session::handshake_timeout - 1s);
  ASSERT_FALSE(client.is_dropped);

  client.receive_events(2s);

  EXPECT_TRUE(client.is_dropped);
}

}  // namespace
}  // namespace hearsay::test
