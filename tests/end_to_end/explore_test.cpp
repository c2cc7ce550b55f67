#include <algorithm>

#include <gmock/gmock.h>

#include "tests/harness/directories.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

class Explore : public testing::Test {
 protected:
  ProcessResult run_explore(const std::string& world) {
    return run_process({get_program_path("hearsay"), "explore", world, "--players", "2", "--output",
                        temporary_directory / "found"});
  }

  // Explores `world`, and expects exactly one finding, which matches the regex `finding`. The
  // reproduction script must have fewer than 45 lines, and must fail with `reason`.
  void expect_finding(TestWorld world, const std::string& finding, const std::string& reason) {
    world.add_npc("odo", {12, 12}, R"({"entry": ["Nothing here. @entry !end"]})")
        .write_to_directory(temporary_directory / "world");

    const ProcessResult explore_result = run_explore(temporary_directory / "world");

    EXPECT_EQ(explore_result.exit_code, 1) << explore_result.error_output;
    EXPECT_THAT(explore_result.output, testing::ContainsRegex(finding));
    ASSERT_THAT(explore_result.output, testing::HasSubstr("Findings: 1."));
    const std::string script = read_text(list_files(temporary_directory / "found", ".play").at(0));
    EXPECT_LT(std::ranges::count(script, '\n'), 45) << script;
    EXPECT_THAT(script, Not(testing::HasSubstr("odo")));

    const ProcessResult test_result =
        run_process({get_program_path("hearsay"), "test", temporary_directory / "found", "--world",
                     temporary_directory / "world"});
    EXPECT_EQ(test_result.exit_code, 1);
    EXPECT_THAT(test_result.output, testing::HasSubstr(reason)) << script;
  }

  TemporaryDirectory temporary_directory;
};

TEST_F(Explore, FindsAScriptThatFailsOnlyAfterAnotherConversation) {
  expect_finding(
      create_world_with_yarn("<<declare $delay = 0>>\nHi.\n-> Stay\n    <<wait {$delay}>>\n-> "
                             "Go\n===\ntitle: Abe\n---\n<<set $delay to -1>>\nHm.")
          .add_object("npc", "abe", {3, 14}, {{"dialogue", "Abe"}}),
      "world/.*yarn:6:[0-9]+: a wait is from", "a wait is from");
}

TEST_F(Explore, FindsAnEndlessConversation) {
  expect_finding(
      create_world_with_yarn(
          "Hi.\n-> Bye\n-> Riddle\n    <<jump Riddle>>\n===\ntitle: Riddle\n---\n<<declare $solved "
          "= false>>\nWell?\n-> Um\n    <<jump Riddle>>\n-> Got it <<if $solved>>"),
      "yarn:[0-9]+:[0-9]+: the conversation with \"mara\" never ends", "never ends");
}

TEST_F(Explore, FindsAQuestWhoseChestIsUnreachable) {
  expect_finding(
      TestWorld{}
          .add_object("npc", "mara", {6, 5}, {{"quest", "sacks"}})
          .add_object("chest", "bin", {18, 5}, {{"loot", "flour 1"}})
          .add_wall({15, 0}, {1, 20})
          .add_file(
              "quests.toml",
              "[item.flour]\n[quest.sacks]\nstage = [{ objectives = [{ collect = \"flour\" }] }]"),
      "quests.toml:2:[0-9]+: the quest \"sacks\" was never finished: nobody got past stage 1",
      "quests.sacks is \"active\"");
}

TEST_F(Explore, FindsARepeatableReward) {
  expect_finding(create_world_with_yarn("Hi.\n-> Bye\n-> Work\n    <<give coins 5>>\n    Paid."),
                 R"("coins" can be farmed at "mara")", "in fact, coins is");
}

TEST_F(Explore, FindsAGiftThatCanBeSoldAndReceivedAgain) {
  expect_finding(
      create_world_with_yarn("<<if not has(\"flour\", 1)>>\n    <<give flour 1>>\n<<endif>>\nHi.")
          .add_object("npc", "grocer", {3, 9}, {{"shop", "stall"}})
          .add_file("shop.toml", "[shop.stall]\nbuys = [{ item = \"flour\", price = 1 }]"),
      R"("coins" can be farmed at "grocer")", "in fact, coins is");
}

TEST_F(Explore, FiniteRewardIsNotReported) {
  create_world_with_yarn(
      "<<declare $paid = 0>>\n<<if $paid < 10>>\n    <<set $paid += 1>>\n    <<give coins "
      "1>>\n<<endif>>\nHi.")
      .write_to_directory(temporary_directory / "world");

  EXPECT_EQ(run_explore(temporary_directory / "world").exit_code, 0);
}

TEST_F(Explore, FindsNothingInTheExternalWorlds) {
  if (!find_external_test_data()) {
    GTEST_SKIP() << "HEARSAY_SHARED is not set.";
  }

  for (const char* world : {"worlds/yard", "worlds/hamlet"}) {
    const ProcessResult explore_result = run_explore(find_external_test_data().value() / world);

    EXPECT_EQ(explore_result.exit_code, 0) << explore_result.output;
    EXPECT_THAT(explore_result.output, testing::HasSubstr("Findings: none."));
  }
}

}  // namespace
}  // namespace hearsay::test
