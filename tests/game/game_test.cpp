
#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A fixture that runs the server executable built from test_game.cpp.
class CustomGameServer : public testing::Test {
 protected:
  static TestWorld create_script_world(const std::string& body) {
    return create_world_with_yarn(body).add_file("events.toml", "event.echo = {}");
  }

  static ProcessResult run_game(Arguments arguments, const std::string& version = "1") {
    arguments.insert(arguments.begin(),
                     {"env", "TEST_GAME=" + version, get_program_path("hearsay-test-game")});
    return run_process(std::move(arguments));
  }

  // Runs the play script `script` in `test_world`. Returns the failure report, or "" if it passes.
  std::string run_play_script(const TestWorld& test_world, const std::string& script) {
    test_world.write_to_directory(world_directory);
    const ProcessResult result =
        run_game({"test", temporary_directory.write("world/tests/it.play", script)});
    return result.exit_code == 0 ? "" : result.output + result.error_output;
  }

  TemporaryDirectory temporary_directory;
  std::string world_directory = temporary_directory / "world";
};

TEST_F(CustomGameServer, EachInvalidRegistrationIsReportedByNameAtStartup) {
  const ProcessResult result = run_game({"--version"}, "mistaken");

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.error_output, R"(error: the command "give" has a name that is taken
error: the command "jump" has a name that is taken
error: the command "twice" has a name that is taken
error: the command "two words" needs a name of letters, digits and _, with a letter first
error: the command "short" declares 1 parameters, but its code takes 0
error: the command "lossy" takes N as an int, but its declared type requires a float or a double
error: the command "giving" returns a value, so it must be a function
error: the function "silent" returns void, so it must be a command
error: the function "meddling" must take a const Context&, because a condition may call it at any time
error: the kind "door" has a name that is taken
error: the kind "idle" has no code
error: the setting "range" of the kind "idle" has a name that is taken
error: the setting "hostile" of the kind "idle" has a name that is taken
error: the setting "size" of the kind "idle" has a default that is invalid for its type: "big"
error: the listener for "bought" has no code
error: may_run of "giv" names no command
)");
}

TEST_F(CustomGameServer, BothLanguagesCanCallCustomCommandsAndStateSurvivesACrash) {
  const TestWorld test_world =
      create_script_world("<<declare $tally = 4>>\n<<bump>>\nIt is {twice(tally())}.")
          .add_npc("odo", {9, 5}, R"j({"entry": ["[tally()>4] Again. !bump"]})j");

  EXPECT_EQ(run_play_script(test_world, R"(
      ada: press a
      ada: expect speech.text is "It is 10."
      ada: read
      ada: goto odo
      ada: press a
      ada: read
      crash
      ada: expect $tally is 6
      ben: expect $tally is 4)"),
            "");
}

TEST_F(CustomGameServer, ReadsAndWritesLargeIntegersAndSmallSettingsExactly) {
  const TestWorld test_world =
      create_script_world(
          "<<declare $fund = 9007199237963773>>\n<<deposit 16777217>>\n{$fund}\n===\n"
          "title: Gong\n---\n{loudness()}")
          .add_object("gong", "gong", {9, 5}, {{"loudness", "0.00025"}, {"script", "Gong"}});

  EXPECT_EQ(run_play_script(test_world, R"(
      ada: press a
      ada: expect speech.text is "9007199254740990"
      ada: read
      ada: goto gong
      ada: press a
      ada: expect speech.text is "0.00025")"),
            "");
}

TEST_F(CustomGameServer, TheCheckerValidatesCustomSignaturesClassesAndEffects) {
  create_script_world("<<gamble flower>>\n<<bump 1>>\nHm.")
      .add_object("gong", "gong", {9, 9}, {{"loudness", "very"}})
      .write_to_directory(world_directory);
  EXPECT_THAT(run_game({"check", world_directory}).output,
              AllOf(HasSubstr(R"(no item "flower")"), HasSubstr("write this as bump"),
                    HasSubstr(R"("loudness" of gong "gong" must be a number)")));

  create_world_with_yarn("Hm.")
      .add_file("events.toml", "")
      .add_file("quests.toml",
                "quest.q.stage = [{ objectives = [{ signal = 'rung' }, { signal = 'sung' }] }]")
      .write_to_directory(world_directory);
  EXPECT_THAT(run_game({"check", world_directory}).output,
              AllOf(HasSubstr(R"(signal "sung"; if the game's own code does, say so with may_run)"),
                    Not(HasSubstr(R"(signal "rung")")),
                    HasSubstr(R"(listens for "echo", but there is no such event)")));
}

TEST_F(CustomGameServer, ExtensionsAppearInReferencesEditorFilesAndStringTables) {
  create_script_world("Hm.").write_to_directory(world_directory);
  run_game({"definitions", world_directory});
  const std::string table{
      trim_whitespace(run_game({"strings", "export", world_directory, "fr"}).output)};

  EXPECT_EQ(run_game({"--version"}).output, "trial 1, on hearsay " HEARSAY_VERSION "\n");
  EXPECT_THAT(run_game({"commands"}).output, HasSubstr("| `twice(N)` | Doubles it. |"));
  EXPECT_THAT(run_game({"classes"}).output, HasSubstr("### `gong`\n\nIt counts its strokes."));
  EXPECT_THAT(read_text(world_directory + "/hearsay.ysls.json"), HasSubstr("gamble"));
  EXPECT_THAT(read_text(world_directory + "/world.tiled-project"), HasSubstr("loudness"));
  EXPECT_THAT(read_text(list_files(world_directory, ".csv").at(0)), HasSubstr("Not today."))
      << table;
}

TEST_F(CustomGameServer, ACustomClassHasPropertiesAndPerEntityVariables) {
  const TestWorld test_world = create_script_world("Hm.")
                                   .add_object("gong", "small", {5, 10})
                                   .add_object("gong", "great", {10, 10}, {{"loudness", "4"}})
                                   .add_area("bog", "bog", {14, 9}, {2, 2});

  EXPECT_EQ(run_play_script(test_world, R"(
      ada: goto small
      ada: expect prompt.verbs has Strike
      ada: press a
      ada: press a
      ada: expect $last is 3
      ada: goto great
      ada: press a
      ada: expect $last is 4
      ada: <<give coins 5>>
      ada: goto 15 10
      ada: expect coins is 4)"),
            "");
}

TEST_F(CustomGameServer, SendsCuesAndPhrasesWithValues) {
  EXPECT_EQ(
      run_play_script(create_script_world("<<report>>").add_file("cues.toml", "cues = ['hud']"), R"(
      ada: press a
      ada: expect cues has "hud crew 1"
      ada: expect banner is "2 of Flour")"),
      "");
}

TEST_F(CustomGameServer, AZonesRejectionReasonAppearsInTheChat) {
  EXPECT_EQ(run_play_script(create_script_world("Hm.").add_area("bog", "bog", {4, 9}, {2, 2}), R"(
      ada: goto 5 10
      ada: expect chat.1.text is "You do not have enough.")"),
            "");
}

TEST_F(CustomGameServer, TheStandardServerRejectsAWorldThatItCreated) {
  ASSERT_EQ(run_game({"new", world_directory}).exit_code, 0);

  EXPECT_EQ(run_game({"check", world_directory}).exit_code, 0);
  EXPECT_THAT(run_process({get_program_path("hearsay"), "check", world_directory}).output,
              HasSubstr(R"(error: this world needs the game's own server, "trial")"));
}

TEST_F(CustomGameServer, ARejectionRollsBackTheStep) {
  EXPECT_EQ(run_play_script(create_script_world("Well?\n<<misbehave refuse>>"), R"(
      ada: press a
      ada: press a
      ada: expect refused Not today.
      ada: expect coins is 0)"),
            "");
}

TEST_F(CustomGameServer, AFaultInGameCodeFailsOnlyTheStepAndIsLoggedByName) {
  for (const auto& [fault, expected_message] :
       std::map<std::string, std::string>{{"throw", R"("snapped" was thrown)"},
                                          {"throw_int", "an exception of unknown type was thrown"},
                                          {"infinity", "a number must be finite"},
                                          {"bytes", "a text must be UTF-8"},
                                          {"type", R"($tally is not of a type that can be "lots")"},
                                          {"recurse", "the call depth exceeds the limit of 32"},
                                          {"dice", R"("dice" is a random function)"},
                                          {"setting", R"("mara" has no setting "colour")"},
                                          {"fly", R"(there is no such command as "fly")"},
                                          {"give", "write it as give ITEM COUNT"}}) {
    EXPECT_THAT(run_play_script(
                    create_script_world("<<misbehave " + fault + ">>\nHm.\n<<declare $tally = 0>>"),
                    "ada: press a"),
                AllOf(HasSubstr("mara.yarn:3"),
                      HasSubstr(R"(in the game's "misbehave", )" + expected_message)));
  }
}

TEST_F(CustomGameServer, ListenersReceiveJoinLeaveAndGameEvents) {
  const TestWorld test_world =
      create_script_world("Hm.").add_object("pickup", "sack", {5, 10}, {{"loot", "flour 2"}});

  EXPECT_EQ(run_play_script(test_world, R"(
      ada: goto sack
      ada: press a
      ada: quit
      restart
      ada: join
      ada: expect $found is "ada:flour2"
      ada: expect $log is "in out in")"),
            "");
}

TEST_F(CustomGameServer, RecursiveListenersAreStopped) {
  EXPECT_THAT(run_play_script(create_script_world("Hm."), "ada: <<remember echo>>"),
              HasSubstr(R"(keep raising "echo")"));
}

TestWorld add_seated_npc(TestWorld test_world) {
  return test_world.add_object("action_point", "bench", {12, 12})
      .add_object("npc", "odo", {11, 12}, {{"routine", "use_point"}, {"point", "bench"}});
}

TEST_F(CustomGameServer, ListenersReceiveActionPointEvents) {
  EXPECT_EQ(run_play_script(add_seated_npc(create_script_world("Hm.")), R"(
      wait 5
      expect $world_points is "point_assigned/odo/bench point_in_use/odo/bench")"),
            "");
}

TEST_F(CustomGameServer, CustomFunctionsReadATestPlansVariables) {
  temporary_directory.write(
      "plan/it.yarn",
      "title: Start\n---\n<<declare $tally = 2>>\n{tally()}\n<<set $tally to 5>>\n{tally()}\n===");

  EXPECT_EQ(
      run_game({"test", temporary_directory.write("plan/it.testplan", "line: `2`\nline: `5`")})
          .exit_code,
      0);
}

TEST_F(CustomGameServer, ARecordingReplaysExactlyInItsOwnVersionAndByTranscriptInAnother) {
  add_seated_npc(create_script_world("<<gamble flour>>\nHm.")).write_to_directory(world_directory);
  ServerProcess server{
      world_directory, temporary_directory / "data", {}, "127.0.0.1:0", "hearsay-test-game"};
  BotProcess ada{server.address, "ada", temporary_directory / "profile"};
  ada.run_command("goto mara");
  // Wait for the seated NPC to trigger a listener that uses the world's RNG.
  ada.run_command("wait 2");
  EXPECT_GT(ada.run_command("press a")["items"]["flour"].asInt(), 0);
  EXPECT_THAT(run_game({"admin", "--data", temporary_directory / "data", "status"}).output,
              HasSubstr("game: trial 1\n"));
  EXPECT_THAT(run_game({"admin", "--data", temporary_directory / "data", "variables"}).output,
              HasSubstr(R"($world_prize = "flour")"));
  server.stop();

  const std::string recording = list_files(temporary_directory / "data", ".rec").at(0);
  EXPECT_THAT(run_game({"replay", recording}).output, HasSubstr("It matches exactly"));
  EXPECT_THAT(run_game({"replay", recording}, "2").output, HasSubstr("The transcripts match"));
  EXPECT_THAT(run_process({get_program_path("hearsay"), "replay", recording}).error_output,
              HasSubstr(R"(own server, "trial 1")"));
}

TEST_F(CustomGameServer, TheExamplePassesExplorationAndTheManualShowsItsSource) {
  const std::filesystem::path example_directory = get_source_directory() / "docs/examples/angler";

  const ProcessResult result =
      run_process({get_program_path("hearsay-angler"), "explore", example_directory / "world",
                   "--players", "1", "--output", temporary_directory / "findings"});

  EXPECT_EQ(result.exit_code, 0) << result.output << result.error_output;
  EXPECT_THAT(read_text(get_source_directory() / "docs/extending.md"),
              HasSubstr(read_text(example_directory / "main.cpp")));
}

}  // namespace
}  // namespace hearsay::test
