#include "server/runtime/replay_server/replay_server.h"

#include <gmock/gmock.h>

#include "client/play/report.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

// A fixture with a recording in which Ada starts a conversation at 10 s, receives a payment at 20 s
// and then moves away. Ben joins at 30 s.
class ReplayServer : public testing::Test {
 protected:
  std::filesystem::path record_session() {
    TestServer server{world, {}, {.recording_directory = temporary_directory / "recordings"}};
    TestClient ada = server.connect_client("ada");
    ada.run_commands({"wait 10", "press a", "wait 10", "press a", "goto 15 5", "wait 7"});
    server.connect_client("ben").run_commands({"goto 5 15", "wait 10"});
    server.stop_server();
    return list_files(temporary_directory / "recordings", ".rec").at(0);
  }

  Json::Value run_command(std::string_view command) {
    return play::build_report(client, command_runner.run_command(command));
  }
  Json::Value run_and_wait(std::string_view command, std::string_view wait_command = "wait 0.5") {
    EXPECT_TRUE(run_command(command)["ok"].asBool()) << command;
    return run_command(wait_command);
  }

  TemporaryDirectory temporary_directory;
  std::shared_ptr<const Content> world =
      create_world_with_mara(R"({"entry": ["Here. !give coins 5 !end"]})").load_content();
  protocol::NetworkSimulator network{{.latency = 30ms}};
  std::unique_ptr<protocol::ServerTransport> server_transport = network.open_server();
  std::unique_ptr<protocol::ClientTransport> client_transport = network.open_client();
  runtime::ReplayServer replay_server{
      {record_session(), world}, *server_transport, protocol::derive_key_pair({1}), {}};
  client::Profile profile;
  client::Client client{*client_transport, profile, {.name = "guest"}};
  play::CommandRunner command_runner{client, [this] {
                                       network.advance_time(runtime::batch_interval);
                                       replay_server.run_batch(network.get_time());
                                       client.update(network.get_time());
                                       return network.get_time();
                                     }};
};

TEST_F(ReplayServer, AnOrdinaryClientSeesTheRecordedPlayersViewAndMovement) {
  EXPECT_EQ(run_command("look")["prompt"]["target"], "mara");
  EXPECT_EQ(run_command("wait 12")["speech"]["text"], "Here.");

  const Json::Value later_report = run_command("wait 15");

  EXPECT_EQ(later_report["watching"]["player"], "ada");
  EXPECT_EQ(later_report["coins"], 5);
  EXPECT_NEAR(later_report["position"][0].asDouble(), 15, 0.05);
}

TEST_F(ReplayServer, SeeksForwardAndBackwardIntoAConversation) {
  EXPECT_NEAR(run_and_wait("say at 26")["position"][0].asDouble(), 15, 0.05);

  const Json::Value earlier_report = run_and_wait("say jump -12");

  EXPECT_EQ(earlier_report["speech"]["text"], "Here.");
  EXPECT_EQ(earlier_report["coins"], 0);
  EXPECT_NEAR(earlier_report["position"][0].asDouble(), 5, 0.05);
}

TEST_F(ReplayServer, PausesAndChangesSpeed) {
  const double pause_seconds = run_and_wait("say pause")["watching"]["seconds"].asDouble();
  EXPECT_EQ(run_command("wait 5")["watching"]["seconds"].asDouble(), pause_seconds);

  run_command("say speed 8");
  EXPECT_EQ(run_and_wait("say pause", "wait 3")["coins"], 5);
  EXPECT_EQ(run_command("wait 5")["watching"]["speed"].asDouble(), 0)
      << "Playback stops at the end of the recording.";
}

TEST_F(ReplayServer, AnyPlayerCanBeWatchedFromTheirJoin) {
  const Json::Value view = run_and_wait("say watch ben", "wait 5");

  EXPECT_EQ(view["watching"]["player"], "ben");
  EXPECT_EQ(view["players"][0], "ada");
  EXPECT_NEAR(view["position"][1].asDouble(), 15, 0.05);
  EXPECT_EQ(run_and_wait("say watch")["coins"], 5);
}

TEST_F(ReplayServer, PressesAndInvalidCommandsAreRejected) {
  EXPECT_THAT(run_command("press a")["error"].asString(),
              testing::HasSubstr("This is a recording"));
  EXPECT_THAT(run_command("say watch cy")["error"].asString(),
              testing::HasSubstr("Nobody of that name"));
  EXPECT_TRUE(run_command("look")["speech"].isNull());
}

}  // namespace
}  // namespace hearsay::test
