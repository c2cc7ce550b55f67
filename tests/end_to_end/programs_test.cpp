#include <csignal>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Programs : public HostedWorld {
 protected:
  Programs()
      : HostedWorld{create_world_with_mara(R"({"entry": ["Here. !give coins 5", "Bye."]})")} {}
};

TEST_F(Programs, EachHasHelpAndAVersionAndRejectsInvalidArguments) {
  for (const char* name : {"hearsay", "hearsay-bot", "hearsay-bench"}) {
    EXPECT_THAT(run_process({get_program_path(name), "--help"}).output, HasSubstr("Usage"));
    EXPECT_EQ(run_process({get_program_path(name), "--version"}).output,
              name + std::string{" " HEARSAY_VERSION "\n"});
    EXPECT_EQ(run_process({get_program_path(name), "--nonsense"}).exit_code, 2);
  }
}

TEST_F(Programs, ACleanStopLeavesEverythingInOneFile) {
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("press a");
  ada.run_command("press a");

  EXPECT_EQ(server.stop().exit_code, 0);

  temporary_directory.write("restored/world.db", read_text(data_directory + "/world.db"));
  const ServerProcess restored_server{world_directory, temporary_directory / "restored"};
  const Json::Value view =
      BotProcess{restored_server.address, "ada", profile_directory}.run_command("look");
  EXPECT_EQ(view["coins"], 5);
  EXPECT_EQ(view["speech"]["text"], "Bye.");
}

TEST_F(Programs, BotReportsAKilledServerAndResumesItsDialogueStep) {
  ServerProcess first_server{world_directory, data_directory};
  BotProcess ada{first_server.address, "ada", profile_directory};
  ada.run_command("press a");

  first_server.send_signal(SIGKILL);
  first_server.wait_for_exit();
  const ServerProcess second_server{world_directory, data_directory, {}, first_server.address};

  EXPECT_EQ(ada.run_command("look")["speech"]["text"], "Here.");
  EXPECT_THAT(ada.read_error_output(), HasSubstr("was lost. Reconnecting"));
}

TEST_F(Programs, PortOrDataDirectoryInUseGivesAConciseError) {
  const ServerProcess first_server{world_directory, data_directory};

  const ProcessResult port_conflict =
      run_process({hearsay_path, "serve", world_directory, "--listen", first_server.address,
                   "--data", temporary_directory / "other"});
  EXPECT_EQ(port_conflict.exit_code, 1);
  EXPECT_THAT(port_conflict.error_output, EndsWith("or choose another port with --listen\n"));

  const ProcessResult directory_conflict =
      run_process({hearsay_path, "serve", world_directory, "--listen", "127.0.0.1:0", "--data",
                   data_directory});
  EXPECT_EQ(directory_conflict.exit_code, 1);
  EXPECT_THAT(directory_conflict.error_output, StartsWith("hearsay: another server is using"));
}

TEST_F(Programs, UnreachableServerGivesAConciseError) {
  const ServerProcess suspended_server{world_directory, data_directory};
  suspended_server.send_signal(SIGSTOP);

  const ProcessResult bot_result =
      BotProcess{suspended_server.address, "ada", profile_directory}.wait_for_exit();

  EXPECT_EQ(bot_result.exit_code, 1);
  EXPECT_THAT(bot_result.error_output,
              StartsWith("hearsay-bot: No server answers at " + suspended_server.address));
}

TEST_F(Programs, InvalidWorldFailsTheCheckAndIsNotServed) {
  EXPECT_EQ(run_process({hearsay_path, "check", world_directory}).exit_code, 0);
  const std::string file =
      temporary_directory.write("world/mara.dialog.json", R"({"entry": ["Hi @gone"]})");

  const ProcessResult check_result = run_process({hearsay_path, "check", world_directory});
  const ProcessResult serve_result =
      run_process({hearsay_path, "serve", world_directory, "--listen", "127.0.0.1:0", "--data",
                   data_directory});

  EXPECT_EQ(check_result.exit_code, 1);
  EXPECT_THAT(check_result.output, StartsWith(file + ":1:17: error: no state"));
  EXPECT_EQ(serve_result.exit_code, 1);
  EXPECT_THAT(serve_result.error_output, StartsWith(check_result.output));
}

TEST_F(Programs, StatusIsServedOnAnOwnerOnlySocket) {
  EXPECT_EQ(run_admin({"status"}).exit_code, 1);
  const ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("look");

  EXPECT_THAT(run_admin({"status"}).output, HasSubstr("players: 1\n"));
  EXPECT_EQ(std::filesystem::status(data_directory + "/admin.sock").permissions(),
            std::filesystem::perms{0600});
}

TEST_F(Programs, AnOperatorResetsAMap) {
  TestWorld{}
      .add_object("lever", "pull", {6, 5})
      .write_to_directory(temporary_directory / "levers");
  const ServerProcess server{temporary_directory / "levers", data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  EXPECT_EQ(ada.run_command("press a")["open"].size(), 1);

  EXPECT_EQ(run_admin({"reset", "feld"}).exit_code, 1);
  EXPECT_EQ(run_admin({"reset", "field"}).exit_code, 0);

  EXPECT_EQ(ada.run_command("look")["open"].size(), 0);
}

TEST_F(Programs, ConversationPlaysAFileWithNoWorld) {
  const std::string file = temporary_directory.write(
      "alone.dialog.json", R"({"entry": ["Hi. !wave twice", "►Bye", "Gone."]})");

  const ProcessResult talk_result = run_process({hearsay_path, "talk", file, "--json"},
                                                "look\r\n\nPRESS A\nchoose 2\nchoose 1\n");

  const auto lines = split_string(talk_result.output, "\n");
  ASSERT_EQ(lines.size(), 4);
  EXPECT_EQ(lines[0], R"({"cues":[],"ok":true,"speech":null})");
  EXPECT_THAT(lines[1], HasSubstr(R"("text":"Hi.")"));
  EXPECT_THAT(lines[2], HasSubstr(R"("error":"Choose a number from 1 to 1.","ok":false)"));
  EXPECT_THAT(lines[3], HasSubstr(R"("cues":["wave twice"])"));
}

TEST_F(Programs, TownBenchmarkReportsItsMetrics) {
  const ProcessResult benchmark_result =
      run_process({get_program_path("hearsay-bench"), "town", "--players", "20", "--seconds", "2"});

  const Json::Value metrics = parse_json(benchmark_result.output);
  for (const char* name : {"cpu_us_per_player_s", "down_bytes_per_player_s", "tick_p99_ms",
                           "press_p99_ms", "fidelity"}) {
    EXPECT_GT(metrics[name].asDouble(), 0) << name;
  }
  EXPECT_EQ(metrics["dropped"], 0);
}

}  // namespace
}  // namespace hearsay::test
