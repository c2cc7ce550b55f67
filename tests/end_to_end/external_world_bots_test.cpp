#include <csignal>
#include <cstdlib>

#include <gmock/gmock.h>

#include "shared/core/files.h"
#include "tests/end_to_end/hosted_world.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

// Runs the built programs over loopback sockets, on an independently authored world.
class ExternalWorldBots : public HostedWorld {
 protected:
  void SetUp() override {
    const auto external_data = find_external_test_data();
    if (!external_data) {
      GTEST_SKIP() << "HEARSAY_SHARED is not set";
    }
    world_directory = *external_data / "worlds/yard";
  }

  // Expects every recording to replay exactly, and returns the transcripts. If HEARSAY_OTHER_BUILD
  // names a `hearsay` executable from another compiler, the recordings are also replayed with that
  // executable.
  [[nodiscard]] std::string expect_exact_replays() const {
    std::vector<std::string> programs{hearsay_path};
    if (const char* other_build = std::getenv("HEARSAY_OTHER_BUILD")) {
      programs.emplace_back(other_build);
    }

    std::string transcripts;
    for (const std::string& program : programs) {
      transcripts.clear();
      for (const std::filesystem::path& file : list_files(data_directory, ".rec")) {
        const ProcessResult replay_result = run_process({program, "replay", file, "--transcript"});
        EXPECT_EQ(replay_result.exit_code, 0) << replay_result.error_output;
        EXPECT_THAT(replay_result.output, HasSubstr("It matches exactly"));
        transcripts += replay_result.output;
      }
    }
    return transcripts;
  }

  // Kills the server `wait_seconds` after each step of the conversation with Mara, and expects the
  // player's state to be restored on restart.
  void kill_after_each_step(const std::string& wait_seconds) {
    Json::Value last_view;
    for (const char* command :
         {"goto mara", "press a", "press a", "choose 1", "press a", "press a", "press a", "look"}) {
      const ServerProcess server{world_directory, data_directory};
      BotProcess ada{server.address, "ada", profile_directory};

      const Json::Value reconnect_view = ada.run_command("look");
      EXPECT_EQ(reconnect_view["speech"], last_view["speech"]) << "before " << command;
      EXPECT_EQ(reconnect_view["coins"].asInt(), last_view["coins"].asInt());

      if (reconnect_view["speech"].isNull()) {
        ada.run_command("goto mara");
      }
      last_view = ada.run_command(command);
      ASSERT_TRUE(last_view["ok"].asBool()) << last_view;
      ada.run_command("wait " + wait_seconds);
      server.send_signal(SIGKILL);
    }

    EXPECT_EQ(last_view["coins"], 5);
    EXPECT_EQ(last_view["speech"]["options"].size(), 2);
  }
};

TEST_F(ExternalWorldBots, TwoBotsPlayConcurrently) {
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  BotProcess ben{server.address, "ben", profile_directory};

  EXPECT_EQ(ben.run_command("goto odo")["prompt"],
            parse_json(R"({"target":"odo","verbs":["Wake"]})"));
  EXPECT_EQ(ada.run_command("goto mara")["players"], parse_json(R"(["ben"])"));
  EXPECT_EQ(ada.run_command("press a")["cues"], parse_json(R"(["amused"])"));
  EXPECT_EQ(ben.run_command("press a")["speech"]["text"], "Mmh… take a coin and let me sleep.");
  EXPECT_EQ(ada.run_command("press a")["speech"]["options"].size(), 3);
  EXPECT_EQ(ada.run_command("choose 2")["speech"]["speaker"], "Mara");
  for (const char* command : {"press a", "leave", "goto odo"}) {
    EXPECT_EQ(ada.run_command(command)["ok"], true);
  }
  EXPECT_EQ(ada.run_command("press a")["speech"]["text"], "Who's there?");
  EXPECT_EQ(ada.run_command("choose 2")["speech"]["text"], "Why didn't you say so!");
  for (const char* command : {"press a", "press a", "press a"}) {
    EXPECT_EQ(ben.run_command(command)["coins"], 1);
  }

  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_THAT(expect_exact_replays(), HasSubstr("ben: +1 coins"));
}

TEST_F(ExternalWorldBots, KillAfterEachStepNeitherLosesNorDuplicatesState) {
  kill_after_each_step("0");

  EXPECT_THAT(expect_exact_replays(), HasSubstr("cut short"));
}

TEST_F(ExternalWorldBots, TheRecordingOfEachKilledServerReplays) {
  kill_after_each_step("1.1");

  const std::string transcripts = expect_exact_replays();
  EXPECT_THAT(transcripts, HasSubstr("ada: +5 coins"));
  EXPECT_EQ(transcripts.find("+5 coins"), transcripts.rfind("+5 coins"));
}

TEST_F(ExternalWorldBots, ARecordingOfTwoPlayersSurvivesAnUnrelatedEditAndShowsARelatedOne) {
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  BotProcess ben{server.address, "ben", profile_directory};
  for (const char* command :
       {"goto mara", "press a", "press a", "choose 1", "press a", "press a"}) {
    ada.run_command(command);
  }
  for (const char* command : {"goto odo", "press a", "press a"}) {
    ben.run_command(command);
  }
  server.stop();

  const auto replay_with_edit = [&](const std::string& file, std::string_view old_text,
                                    std::string_view new_text) {
    const TemporaryDirectory edited_directory;
    std::filesystem::copy(world_directory, edited_directory / "yard",
                          std::filesystem::copy_options::recursive);
    std::string text = read_text(edited_directory / ("yard/" + file));
    write_file(edited_directory / ("yard/" + file),
               to_byte_view(text.replace(text.find(old_text), old_text.size(), new_text)));
    return run_hearsay(
        {"replay", list_files(data_directory, ".rec").at(0), "--world", edited_directory / "yard"});
  };
  const auto diff_after_edit = [&](const std::string& file, std::string_view old_text,
                                   std::string_view new_text) {
    const ProcessResult replay_result = replay_with_edit(file, old_text, new_text);
    EXPECT_EQ(replay_result.exit_code, 1);
    return replay_result.output.substr(replay_result.output.rfind("/yard/dialogs"));
  };

  const ProcessResult unrelated_result = replay_with_edit(
      "maps/yard.tmx", "</objectgroup>",
      R"(<object id="9" name="abe" type="npc" x="72" y="72"><point/></object></objectgroup>)");
  EXPECT_EQ(unrelated_result.exit_code, 0) << unrelated_result.output;
  EXPECT_THAT(unrelated_result.output, HasSubstr("so transcripts are compared"));
  EXPECT_EQ(replay_with_edit("maps/yard.tmx", R"(x="88" y="56")", R"(x="40" y="24")").exit_code, 0);
  EXPECT_EQ(diff_after_edit("dialogs/mara.dialog.json", "Need anything?", "Well?"),
            "/yard/dialogs/mara.dialog.json:4\n- ada: Mara says \"Need anything?\"\n+ ada: Mara "
            "says \"Well?\"\n");
  EXPECT_EQ(diff_after_edit("dialogs/odo.dialog.json", "coins 1", "coins 2"),
            "/yard/dialogs/odo.dialog.json:3\n- ben: +1 coins\n+ ben: +2 coins\n");
}

TEST_F(ExternalWorldBots, ARunWithTwoHundredBotsReplays) {
  ServerProcess server{world_directory, data_directory};

  const ProcessResult bot_result = run_process(
      {get_program_path("hearsay-bot"), server.address, "--swarm", "200", "--seconds", "6"});
  server.stop();

  EXPECT_EQ(bot_result.exit_code, 0) << bot_result.output << bot_result.error_output;
  EXPECT_EQ(parse_json(bot_result.output)["players"], 200);
  EXPECT_THAT(expect_exact_replays(), HasSubstr("Mara says"));
}

}  // namespace
}  // namespace hearsay::test
