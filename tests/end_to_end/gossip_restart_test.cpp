#include <csignal>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

// A fixture that kills and restarts the server process between test steps.
class GossipAcrossRestarts : public HostedWorld {
 protected:
  void restart_at_hour(double hour) {
    if (server) {
      server->send_signal(SIGKILL);
      server->wait_for_exit();
      SQLite::Database{database_path, SQLite::OPEN_READWRITE}.exec(fmt::format(
          "UPDATE world SET clock_ticks = {}", (24 + hour - 8) * 60 * ticks_per_second));
    }
    server.emplace(town_directory, data_directory);
  }

  Json::Value run_bot_commands(const std::string& player,
                               std::initializer_list<std::string> commands) {
    BotProcess bot{server.value().address, player, profile_directory};
    Json::Value report;
    for (const std::string& command : commands) {
      report = bot.run_command(command);
      EXPECT_EQ(report["ok"], true) << command;
    }
    return report;
  }

  // Polls the admin command `arguments` until its output contains `expected_text`. Fails with the
  // last output on timeout.
  testing::AssertionResult wait_for_admin_output(const Arguments& arguments,
                                                 std::string_view expected_text) {
    std::string output;
    const auto has_expected_text = [&] {
      output = run_admin(arguments).output;
      return output.contains(expected_text);
    };
    return testing::AssertionResult{wait_until(has_expected_text, 1min, 200ms)} << output;
  }

  std::string town_directory = get_source_directory() / "server/worlds/town";
  std::optional<ServerProcess> server;
};

TEST_F(GossipAcrossRestarts, WitnessedEventPropagatesThroughNpcsToAnotherPlayer) {
  restart_at_hour(0);
  restart_at_hour(3);
  // Bryn's route to bed passes the gate. Wait until he is in the inn, so that he does not witness
  // the event.
  ASSERT_TRUE(wait_for_admin_output({"npc", "bryn"}, "map: inn"));
  run_bot_commands("Ada", {"goto old_gate", "press a"});

  restart_at_hour(6.5);
  EXPECT_THAT(run_admin({"knows", "hazel"}).output,
              HasSubstr(R"(opened_gate by "Ada", seen by hazel)"));
  EXPECT_THAT(run_admin({"knows", "bryn"}).output, HasSubstr("no known events"));
  EXPECT_TRUE(wait_for_admin_output({"knows", "bryn"}, "opened_gate"));
  // The server responds only after all pending changes are committed.
  run_bot_commands("Ben", {"look"});

  restart_at_hour(12);
  EXPECT_THAT(run_admin({"knows", "bryn"}).output, HasSubstr("seen by hazel > bryn"));
  const Json::Value ben_report = run_bot_commands("Ben", {"goto bryn", "press a"});
  EXPECT_THAT(ben_report.toStyledString(), HasSubstr("Hazel says that Ada opened the gate."));

  restart_at_hour(12);
  EXPECT_THAT(run_bot_commands("Ben", {"press a"}).toStyledString(), HasSubstr("Mind the sparks."));
  server.value().stop();

  const auto recordings = list_files(data_directory + "/recordings", ".rec");
  EXPECT_EQ(recordings.size(), 5);
  for (const auto& file : recordings) {
    EXPECT_THAT(run_hearsay({"replay", file}).output, HasSubstr("It matches exactly"));
  }
}

TEST_F(GossipAcrossRestarts, AnOperatorCanRaiseAnEvent) {
  restart_at_hour(0);
  BotProcess ada{server.value().address, "Ada", profile_directory};
  ada.run_command("goto osric");

  EXPECT_THAT(run_admin({"raise", "entered_rune"}).output,
              HasSubstr(R"(did you mean "entered_ruin")"));
  EXPECT_THAT(run_admin({"raise", "entered_ruin", "ada"}).output, HasSubstr("was raised"));

  EXPECT_THAT(ada.run_command("press a").toStyledString(), HasSubstr("ruin on your boots"));
}

}  // namespace
}  // namespace hearsay::test
