#include "server/playtest/play_script.h"

#include <map>

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class PlayScripts : public testing::Test {
 protected:
  // Runs the play script `text`. Returns the first line of the failure report, or "" if it passes.
  [[nodiscard]] std::string run_script(const std::string& text) const {
    spdlog::set_level(spdlog::level::off);
    Diagnostics diagnostics;
    const std::string failure =
        playtest::run_play_script(SourceFile::open("a.play", text, diagnostics).value(), world)
            .failure;
    return failure.substr(0, failure.find('\n'));
  }

  std::shared_ptr<const Content> world =
      create_world_with_yarn(R"(<<declare $met = false>>
<<declare $world_bell = 0>>
Hello.
Work?
-> Yes
    <<give coins 5>>
    <<set $met to true>>
    <<remember worked>>
    Paid.
-> Break
    <<wait {$world_bell - 1}>>)")
          .add_file("events.toml", "[event.worked]\nrecap = \"You worked.\"")
          .load_content();
};

TEST_F(PlayScripts, SeveralPlayersRunCommandsAndExpectations) {
  EXPECT_EQ(run_script(R"(# A comment.
ada: press a
ada: read
ada: expect speech.options has Yes
ada: expect speech.options.2.text is "Break"
ada: choose Yes
ada: expect coins is 5
ada: expect coins is at least 4
ada: expect $met is true
Ann Lee: expect coins is 0
Ann Lee: expect $met is false
Ann Lee: expect items.flour is 0
Ann Lee: expect players has ada
"a:b": expect speech is nothing
)"),
            "");
}

TEST_F(PlayScripts, AFailedExpectationReportsItsLineAndTheActualValue) {
  EXPECT_EQ(run_script("\nada: expect coins is 5"), "a.play:2:1: error: in fact, coins is 0");
  for (const char* expectation :
       {"coins is not 0", "coins is at least 1", "coins is at most -1", "coins is five",
        "prompt is nothing", "prompt.verbs lacks Talk", "party has bram", "$met is true",
        "speech.text is \"nothing\"", "$unset is 0"}) {
    EXPECT_THAT(run_script(std::string{"ada: expect "} + expectation),
                testing::HasSubstr("in fact"))
        << expectation;
  }
}

TEST_F(PlayScripts, AMisspeltNameCannotPass) {
  for (const char* expectation : {"coin is nothing", "items.flower is 0", "quests.none is nothing",
                                  "prompt.verb is nothing"}) {
    EXPECT_THAT(run_script(std::string{"ada: expect "} + expectation),
                testing::HasSubstr("there is no"))
        << expectation;
  }
}

TEST_F(PlayScripts, ARejectionFailsUnlessItIsExpected) {
  EXPECT_EQ(run_script("ada: choose 1"), "a.play:1:1: error: There is nothing to choose from.");
  EXPECT_EQ(run_script("ada: choose 1\nada: expect refused \"nothing to choose\""), "");
  EXPECT_THAT(run_script("ada: choose 1\nada: expect refused locked"),
              testing::HasSubstr("the reason was"));
  EXPECT_THAT(run_script("ada: look\nada: expect refused"), testing::HasSubstr("was not refused"));
  EXPECT_THAT(run_script("ada: expect coins is 1\nada: expect refused"),
              testing::HasSubstr("in fact"));
}

TEST_F(PlayScripts, AWorldScriptErrorFailsEvenIfARejectionIsExpected) {
  EXPECT_THAT(run_script("ada: press a\nada: read\nada: choose Break\nada: expect refused"),
              testing::ContainsRegex("a.play:3:1: .*yarn:13.*a wait is from"));
}

TEST_F(PlayScripts, SetUpCommandsAreSavedThroughRestartsAndCrashes) {
  EXPECT_EQ(run_script(R"(ada: <<give flour 2>>
ada: <<set $met to true>>
<<set $world_bell = 3>>
ada: press a
restart
crash
ada: quit
ada: expect speech.text is Hello.
ada: expect items.flour is 2
ada: expect $met is true
expect $world_bell is 3
)"),
            "");
}

TEST_F(PlayScripts, ASkipAdvancesTheClockAndCountsAsOfflineTime) {
  EXPECT_EQ(run_script(R"(ada: <<remember worked>>
skip to 21:30
ada: expect time is 21:30
ada: expect panel is nothing
ada: quit
skip 2 days
ada: wait 1
ada: expect day is 3
ada: expect panel.kind is recap
wait until 23:00
ada: expect time is 23:00
)"),
            "");
}

TEST_F(PlayScripts, ExpectReadsFunctionsAndSmartVariables) {
  world = create_world_with_yarn("<<declare $is_rich = item_count(\"coins\") > 3>>\nHello.")
              .load_content();

  EXPECT_EQ(run_script(R"(ada: expect $is_rich is false
ada: <<give coins 5>>
ada: expect $is_rich is true
ada: expect item_count(coins) is 5
ada: expect has("coins", 6) is false
ada: expect mara/setting(verb) is Talk
expect day() is 1
)"),
            "");
  for (const auto& [script, message] : std::map<std::string, std::string>{
           {"ada: expect item_count(coins) is 1", "in fact, item_count(coins) is 0"},
           {"ada: expect item_count(coin) is 0", "there is no item"},
           {"ada: expect count(coins) is 0", "no such function"},
           {"expect item_count(coins) is 0", "needs a player"}}) {
    EXPECT_THAT(run_script(script), testing::HasSubstr(message)) << script;
  }
}

TEST_F(PlayScripts, ExpectReadsAPerEntityVariable) {
  world = create_world_with_mara(R"({"entry": ["Hello. !set visits 2"]})").load_content();

  EXPECT_EQ(run_script(R"(ada: expect mara/visits is nothing
ada: press a
ada: finish
ada: expect mara/visits is 2
ada: expect mara/mara/visits is at least 2
ben: expect mara/visits is nothing
)"),
            "");
  for (const std::string field : {"mara/visit", "marra/visits", "mara/other/visits"}) {
    EXPECT_THAT(run_script("ada: expect " + field + " is nothing"),
                testing::HasSubstr("there is no"));
  }
}

TEST_F(PlayScripts, DefeatFailsIfTheEnemyIsGoneOrAnAllyGetsNoCredit) {
  const auto make_world = [](const std::string& health, const std::string& respawn) {
    return TestWorld{}
        .add_object("npc", "wolf", {15, 5},
                    {{"hostile", "true"},
                     {"health", health},
                     {"attack", "0"},
                     {"sight", "0"},
                     {"respawn", respawn},
                     {"loot", "coins 3"}})
        .load_content();
  };

  world = make_world("12", "20");
  EXPECT_EQ(run_script("ada: defeat wolf\nben: defeat wolf"),
            R"(a.play:2:1: error: "wolf" is already gone.)");
  EXPECT_EQ(run_script(R"(Ann Lee: join
ada: defeat wolf with "Ann Lee"
Ann Lee: expect coins is 3
wait for wolf
ada: defeat wolf
ada: expect coins is 6
)"),
            "");

  world = make_world("1", "0");
  EXPECT_THAT(run_script("ben: join\nada: defeat wolf with ben"),
              testing::HasSubstr(R"(before "ben" entered the fight)"));
  EXPECT_THAT(run_script("ada: defeat wolf\nwait for wolf"),
              testing::HasSubstr("does not respawn"));
}

TEST_F(PlayScripts, EachScriptErrorHasASpecificMessage) {
  for (const auto& [script, message] : std::map<std::string, std::string>{
           {"# Nothing.\n", "has no commands"},
           {"press a", "begin with a player's name"},
           {"ada: dance", "The commands are"},
           {"seed x\nada: look", "the seed must be a non-negative integer"},
           {"saved AAAA\nada: look", "corrupt"},
           {"skip ages", "write: skip"},
           {"wait -1", "write: wait"},
           {"ada: expect coins", "write a field"},
           {"ada: <<give flower 1>>", "there is no item"},
           {"ada: <<give coins>>", "give ITEM COUNT"},
           {"ada: <<give coins -1>>", "COUNT must be"},
           {"ada: <<fly>>", "no such command"},
           {"ada: <<", "write a command as"},
           {"ada: defeat mara", "No hostile NPC"},
           {"<<give coins 1>>", "needs a player"},
           {"<<set $met to true>>", "after a player's name"}}) {
    EXPECT_THAT(run_script(script), testing::HasSubstr(message)) << script;
  }
}

TEST_F(PlayScripts, AByteOrderMarkCrlfIndentsAndCapitalsChangeNothing) {
  EXPECT_EQ(run_script("\xEF\xBB\xBFSeed 2\r\n\r\n  ada:\tPress A \r\nada: Expect coins IS 1\r\n"),
            "a.play:4:1: error: in fact, coins is 0");
}

}  // namespace
}  // namespace hearsay::test
