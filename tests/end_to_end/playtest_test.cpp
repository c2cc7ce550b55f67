#include <fmt/format.h>
#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "server/recording/format/file_format.h"
#include "shared/core/files.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class Playtest : public HostedWorld {
 protected:
  Playtest() : HostedWorld{create_reward_world("5")} {}

  static TestWorld create_reward_world(const std::string& coins) {
    return create_world_with_yarn(
               "<<declare $talks = 0>>\n<<set $talks += 1>>\nTalk {$talks}.\n-> Work\n    <<give "
               "coins " +
               coins + ">>\n-> Rest\n    Never said.")
        .add_area("warp", "way_out", {12, 5}, {1, 1}, {{"to", "cook"}})

        .select_map("inn")
        .add_npc("cook", {5, 5}, R"({"entry": ["Soup?"]})");
  }

  // Records a session in which Ada adds a bug marker after her second conversation, at about 30 s.
  void SetUp() override {
    TestServer server{load_world_directory(world_directory),
                      {},
                      {.recording_directory = temporary_directory / "recordings"}};
    TestClient ada = server.connect_client("ada");
    TestClient ben = server.connect_client("ben");
    ada.run_commands({"press a", "choose 1", "wait 30", "say a secret", "press a", "choose 1",
                      "mark Paid twice?"});
    ben.run_commands({"goto way_out", "goto cook", "press a", "press a", "wait 20", "press a"});
    server.stop_server();
    recording_path = list_files(temporary_directory / "recordings", ".rec").at(0);
    log = server.get_log();
  }

  std::string recording_path;
  std::string log;
};

TEST_F(Playtest, AMarkIsLoggedAndListed) {
  EXPECT_THAT(log, testing::HasSubstr("\"ada\" marked a bug: \"Paid twice?\""));
  EXPECT_THAT(run_hearsay({"replay", recording_path}).output,
              testing::ContainsRegex("Mark 1, at 30.* s, by \"ada\": \"Paid twice\\?\""));
  EXPECT_THAT(run_hearsay({"cut", recording_path, temporary_directory / "a.rec", "--mark", "2"})
                  .error_output,
              testing::HasSubstr("there is no mark 2"));
}

TEST_F(Playtest, ClipAroundAMarkIsSelfContainedAndOmitsChat) {
  ASSERT_EQ(run_hearsay({"cut", recording_path, temporary_directory / "bug.rec", "--mark", "1",
                         "--before", "10"})
                .exit_code,
            0);
  std::filesystem::remove_all(temporary_directory / "recordings");

  const ProcessResult replay_result =
      run_hearsay({"replay", temporary_directory / "bug.rec", "--transcript"});

  EXPECT_THAT(replay_result.output, testing::HasSubstr("It matches exactly for 400 ticks"));
  EXPECT_THAT(replay_result.output, testing::HasSubstr("Talk 2."));
  EXPECT_THAT(replay_result.output, Not(testing::HasSubstr("Talk 1.")));
  recording::Reader reader{temporary_directory / "bug.rec"};
  while (const auto record = reader.read_record()) {
    EXPECT_FALSE(to_string_view(binary::encode(*record)).contains("a secret"));
  }
  EXPECT_THAT(run_hearsay({"cut", temporary_directory / "bug.rec", temporary_directory / "bug.rec"})
                  .error_output,
              testing::HasSubstr("already exists"));
}

TEST_F(Playtest, ExtractedScriptMatchesTheRecordingAndDetectsAnEdit) {
  for (const auto& [name, start_seconds] : {std::pair{"whole", "0"}, {"part", "20"}}) {
    const std::string script = fmt::format("{}/tests/{}.play", world_directory, name);

    EXPECT_EQ(run_hearsay({"cut", recording_path, script, "--from", start_seconds}).output,
              script + " was written.\n");
  }

  EXPECT_THAT(read_text(world_directory + "/tests/whole.play"),
              testing::HasSubstr("ada: goto mara\nada: press a\nada: choose \"Work\"\n"));
  EXPECT_THAT(run_hearsay({"test", world_directory}).output,
              testing::EndsWith("2 passed, 0 failed\n"));
  create_reward_world("6").write_to_directory(world_directory);
  EXPECT_THAT(run_hearsay({"test", world_directory}).output,
              testing::EndsWith("0 passed, 2 failed\n"));
}

TEST_F(Playtest, ExtractedScriptCreditsEachParticipantOfEachFight) {
  const auto make_hostile = [](const std::string& health, const std::string& loot) {
    return Properties{{"hostile", "true"}, {"health", health}, {"attack", "0"},
                      {"sight", "0"},      {"respawn", "20"},  {"loot", loot}};
  };
  const std::string arena_directory = temporary_directory / "arena";
  TestWorld{}
      .add_object("npc", "wolf", {15, 5}, make_hostile("12", "coins 3"))
      .add_object("npc", "rat", {5, 15}, make_hostile("1", "coins 10"))
      .write_to_directory(arena_directory);
  TestServer server{load_world_directory(arena_directory),
                    {},
                    {.recording_directory = temporary_directory / "fights"}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.run_commands({"goto wolf", "attack"});
  ben.defeat_hostile("wolf");
  ben.defeat_hostile("rat");
  ada.run_command("wait 25");
  ada.defeat_hostile("wolf");
  ben.run_commands({"wait 25", "goto wolf", "attack"});  // This fight is left unfinished.
  ASSERT_EQ(ada.get_coins(), 6);
  ASSERT_EQ(ben.get_coins(), 13);
  server.stop_server();
  const std::string script = arena_directory + "/tests/fights.play";

  EXPECT_EQ(
      run_hearsay({"cut", list_files(temporary_directory / "fights", ".rec").at(0), script}).output,
      script + " was written.\n");

  write_file(script,
             to_byte_view(read_text(script) + "ada: expect coins is 6\nben: expect coins is 13\n"));
  EXPECT_THAT(run_hearsay({"test", arena_directory}).output,
              testing::EndsWith("1 passed, 0 failed\n"));
}

TEST_F(Playtest, AChangeFailsUntilItIsAccepted) {
  write_file(world_directory + "/tests/pay.rec", read_file(recording_path));
  create_reward_world("6").write_to_directory(world_directory);

  const ProcessResult test_result = run_hearsay({"test", world_directory});
  EXPECT_EQ(test_result.exit_code, 1);
  EXPECT_THAT(test_result.output, testing::HasSubstr("- ada: +5 coins\n+ ada: +6 coins\n"));

  EXPECT_EQ(run_hearsay({"test", world_directory, "--update"}).exit_code, 0);
  EXPECT_THAT(read_text(world_directory + "/tests/pay.transcript"),
              testing::HasSubstr("ada: chooses \"Work\"\nada: +6 coins\n"));
  EXPECT_EQ(run_hearsay({"test", world_directory}).exit_code, 0);

  create_reward_world("5").write_to_directory(world_directory);
  EXPECT_THAT(run_hearsay({"test", world_directory}).output,
              testing::HasSubstr("pay.transcript:6)\n- ada: +6 coins\n+ ada: +5 coins\n"));
}

TEST_F(Playtest, WritesJUnitResultsAndListsUncoveredContent) {
  write_file(world_directory + "/tests/pay.rec", read_file(recording_path));
  write_file(world_directory + "/tests/<wrong>.play",
             to_byte_view("ada: expect coins is \"]]>\x01\""));
  write_file(world_directory + "/tests/junk.rec", to_byte_view("junk"));

  const ProcessResult test_result =
      run_hearsay({"test", world_directory, "--junit", temporary_directory / "results.xml"});

  EXPECT_EQ(test_result.exit_code, 1);
  EXPECT_THAT(test_result.output,
              testing::ContainsRegex(
                  "yarn:8: not reached: option \"Rest\"\n.*yarn:9: not reached: line \"Never "
                  "said.\"\nThe tests reach 2 of 3 lines, 1 of 2 options and 0 of 0 quests."));
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_file((temporary_directory / "results.xml").c_str()));
  EXPECT_EQ(xml.select_nodes("//testsuite[@tests=3][@failures=2]/testcase[failure]").size(), 2);
  EXPECT_EQ(
      xml.select_nodes("//testcase[@name='<wrong>.play']/failure[contains(@message, 'coins is 0')]")
          .size(),
      1);
  EXPECT_FALSE(read_text(temporary_directory / "results.xml").contains("&#01;"));
}

TEST_F(Playtest, EmptyTestDirectoryIsAnError) {
  std::filesystem::create_directory(world_directory + "/tests");

  const ProcessResult test_result = run_hearsay({"test", world_directory});

  EXPECT_EQ(test_result.exit_code, 1);
  EXPECT_THAT(test_result.error_output, testing::HasSubstr("there are no tests"));
}

TEST_F(Playtest, FileThatExceedsTheCpuLimitIsTerminated) {
  std::string script = "ada: join\n";
  for (int day = 0; day < 1000; ++day) {
    script += "wait 86400\n";
  }

  const ProcessResult test_result =
      run_hearsay({"test", temporary_directory.write("long.play", script), "--world",
                   world_directory, "--max-seconds", "1"});

  EXPECT_EQ(test_result.exit_code, 1);
  EXPECT_THAT(test_result.output, testing::HasSubstr("it needs over 1 s"));
}

TEST_F(Playtest, FileThatExceedsTheMemoryLimitIsTerminated) {
  // Build a checkpoint of ten million empty NPCs, each encoded in one byte.
  Bytes checkpoint{1, 4, 0, 0, 0};
  binary::write(checkpoint, Bytes(10'000'000));
  Bytes bytes{recording::magic.begin(), recording::magic.end()};
  append_bytes(bytes,
               recording::encode_frame(binary::encode(recording::Record{recording::Header{}})));
  append_bytes(bytes, recording::encode_frame(checkpoint));

  const ProcessResult replay_result =
      run_hearsay({"replay", temporary_directory.write("bomb.rec", to_string_view(bytes)),
                   "--max-megabytes", "200"});

  EXPECT_EQ(replay_result.exit_code, 1);
  EXPECT_THAT(replay_result.error_output,
              testing::ContainsRegex("bomb.rec: it (needs over 200 MB|could not be played)"));
}

TEST_F(Playtest, ARecordingIsServedToABot) {
  Process server{{get_program_path("hearsay"), "replay", recording_path, "--listen", "127.0.0.1:0",
                  "--from", "40"}};
  const std::string line = server.read_line();

  const Json::Value view =
      BotProcess{line.substr(line.rfind(' ') + 1), "ada", temporary_directory / "profile"}
          .run_command("look");

  EXPECT_EQ(view["coins"], 10);
  EXPECT_EQ(view["watching"]["player"], "ada");
}

}  // namespace
}  // namespace hearsay::test
