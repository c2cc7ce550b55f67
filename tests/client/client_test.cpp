#include <future>

#include <gmock/gmock.h>

#include "protocol/codec/protocol_header.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using client::Client;
using testing::HasSubstr;

// Joins `server` with `profile`, and returns the client's status after 50 batches.
std::string join_and_get_status(TestServer& server, client::Profile& profile) {
  const auto transport = server.get_network().open_client();
  Client client{*transport, profile, {"ada", "example.org:7777"}};
  for (int batch = 0; batch < 50; ++batch) {
    client.update(server.advance_one_batch());
  }
  return client.get_status_text();
}

TEST(Client, ReportsALostConnectionAndReconnects) {
  TestServer server{TestWorld{}};
  TestClient ada = server.connect_client("ada");

  server.restart_server();
  server.advance_time(100ms);
  EXPECT_EQ(ada.get_client().get_status_text(),
            "The connection to the server was lost. Reconnecting…");

  server.advance_time(1s);
  EXPECT_EQ(ada.get_client().get_state(), Client::State::playing);
}

TEST(Client, AChangedServerKeyIsRejectedBeforeThePlayerNameIsSent) {
  const TemporaryDirectory temporary_directory;
  client::Profile profile{temporary_directory / "profile"};
  TestServer original_server{TestWorld{}};
  EXPECT_EQ(join_and_get_status(original_server, profile), "");
  EXPECT_EQ(join_and_get_status(original_server, profile), "");

  TestServer impostor_server{TestWorld{}};

  EXPECT_THAT(join_and_get_status(impostor_server, profile),
              HasSubstr("has a different key than before"));
  EXPECT_THAT(impostor_server.get_log(), Not(HasSubstr("ada")));
}

TEST(Client, AVersionMismatchNamesTheSideToUpdate) {
  protocol::NetworkSimulator network{{}};
  const auto server = network.open_server();
  const auto transport = network.open_client();
  client::Profile profile;
  Client client{*transport, profile, {"ada", "example.org:7777"}};
  Bytes newer_header = protocol::prepend_protocol_header({});
  ++newer_header.back();

  client.update({});
  server->send(server->poll().at(0).peer, protocol::Channel::play, newer_header);
  client.update({});

  EXPECT_THAT(client.get_status_text(), testing::EndsWith("; update the client."));
}

TEST(PlayCommands, GotoWalksAroundWalls) {
  TestServer server{TestWorld{}.add_wall({8, 0}, {1, 15}).add_object("thing", "well", {12, 3})};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.run_command("goto well"), "");
  EXPECT_EQ(ada.get_focus(), "well");

  EXPECT_EQ(ada.run_command("goto 2.5 3.25"), "");
  EXPECT_TRUE(is_within_range(ada.get_position(), {2500, 3250}, 20));
}

TEST(PlayCommands, AnInvalidCommandIsRejectedWithAReason) {
  TestServer server{TestWorld{}.add_wall({8, 0}, {1, 20})};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.run_command("dance"), HasSubstr("refused: The commands are"));
  EXPECT_EQ(ada.run_command("goto nobody"), "refused: Nothing on this map is named \"nobody\".");
  EXPECT_EQ(ada.run_command("goto 15 5"), "refused: There is no way to get there.");
  EXPECT_EQ(ada.run_command("choose 1"), "refused: There is nothing to choose from.");
  EXPECT_THAT(ada.run_command("wait -1"), HasSubstr("refused: Write: wait SECONDS"));
}

TEST(IdentityKey, IsTheSameForClientsThatCreateItConcurrently) {
  const TemporaryDirectory directory;
  const auto read_key = [&] {
    return client::Profile{directory / "profile"}.load_identity("ada").public_key;
  };
  std::vector<std::future<CryptoKey>> keys(8);
  std::ranges::generate(keys, [&] { return std::async(std::launch::async, read_key); });

  for (std::future<CryptoKey>& key : keys) {
    EXPECT_EQ(key.get(), read_key());
  }
  EXPECT_EQ(list_files(directory / "profile", "").size(), 1);
}

}  // namespace
}  // namespace hearsay::test
