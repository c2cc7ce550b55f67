#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string wrap_in_once(const std::string& body, const std::string& tags = "") {
  return "<<once>> " + tags + '\n' + body + "\n<<endonce>>\n";
}

// Sends `press_count` button presses while `old_script` is loaded, switches to `new_script`, and
// completes two conversations. Returns the player's coin count.
ItemCount play_across_edit(const std::string& old_script, int press_count,
                           const std::string& new_script) {
  TestServer server{create_world_with_yarn(old_script + "Bye.")};
  TestClient ada = server.connect_client("ada");
  for (int press_index = 0; press_index < press_count; ++press_index) {
    ada.press_a();
  }
  server.crash_and_update(create_world_with_yarn(new_script + "Bye."));
  ada.advance_conversation();
  ada.advance_conversation();
  return ada.get_coins();
}

TEST(EditedOnce, IsNotPaidAgain) {
  const std::string original_script = wrap_in_once("Here.\n<<give coins 5>>");
  for (const std::string& edited_script :
       {wrap_in_once("Here!\n<<give coins 6>>"), wrap_in_once("Take these.\n<<give coins 6>>"),
        wrap_in_once("<<give flour 1>>\nAll new.\n<<give coins {2 + 4}>>"),
        wrap_in_once("Here.") + wrap_in_once("<<give coins 7>>"), original_script + original_script,
        "<<detour Gift>>\n===\ntitle: Gift\n---\n" + wrap_in_once("Here!\n<<give coins 6>>")}) {
    EXPECT_EQ(play_across_edit(original_script, 3, edited_script), 5) << edited_script;
  }
}

TEST(EditedOnce, PaysItsRemainingReward) {
  const std::string original_script =
      wrap_in_once("Hi.\n<<give coins 5>>\nHere.\n<<give coins 100>>");

  EXPECT_EQ(play_across_edit(original_script, 2,
                             wrap_in_once("Hi.\n<<give coins 6>>\nHere!\n<<give coins 100>>")),
            105);
  EXPECT_EQ(play_across_edit(original_script, 2,
                             wrap_in_once("Yo.\n<<give coins 6>>\nSo.\n<<give coins 200>>")),
            205);
  EXPECT_EQ(play_across_edit(original_script, 2,
                             wrap_in_once("Hi.\n<<give flour 1>>\nSo.\n<<give coins 100>>")),
            105);
  EXPECT_EQ(play_across_edit(original_script, 1,
                             wrap_in_once("Yo.\n<<give coins 6>>\nSo.\n<<give coins 200>>")),
            206);
}

TEST(EditedOnce, DistinguishesTwoEqualCommands) {
  EXPECT_EQ(play_across_edit(wrap_in_once("<<give coins 5>>\nHere.\n<<give coins 5>>"), 1,
                             wrap_in_once("<<give coins 6>>\nHere.\n<<give coins 5>>")),
            10);
}

TEST(EditedOnce, DoesNotConsumeAnotherThatThePlayerHasNotReached) {
  const auto create_script = [](const std::string& first_amount, const std::string& second_amount) {
    return wrap_in_once("Here.\n<<give coins " + first_amount + ">>\n<<stop>>") +
           wrap_in_once("More.\n<<give coins " + second_amount + ">>");
  };

  EXPECT_EQ(play_across_edit(create_script("5", "100"), 2, create_script("6", "200")), 205);
}

TEST(EditedOnce, IsNewIfItHasANewName) {
  const std::string body = "Here.\n<<give coins 5>>";

  EXPECT_EQ(play_across_edit(wrap_in_once(body), 3, wrap_in_once(body, "#once:spring")), 10);
  EXPECT_EQ(play_across_edit(wrap_in_once(body, "#once:spring"), 3,
                             wrap_in_once("Here. #once:summer\n<<give coins 5>>")),
            10);
  EXPECT_EQ(play_across_edit(wrap_in_once(body, "#once:spring"), 3,
                             "<<jump Other>>\n===\ntitle: Other\n---\n" +
                                 wrap_in_once("All new.\n<<give coins {1 + 1}>>", "#once:spring")),
            5);
}

TEST(EditedOnce, StaysDoneIfItIsReplacedAndRestored) {
  const std::string spring_block = wrap_in_once("Flowers.\n<<give coins 5>>");
  const std::string winter_block = wrap_in_once("Snow.\n<<give flour 1>>");
  TestServer server{create_world_with_yarn(spring_block)};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  server.reload(create_world_with_yarn(winter_block));
  server.reload(create_world_with_yarn(spring_block + winter_block));
  ada.advance_conversation();

  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(OnceName, MustBeUnique) {
  EXPECT_THAT(
      create_world_with_yarn(wrap_in_once("One.", "#once:a") + wrap_in_once("Two.", "#once:a"))
          .collect_diagnostics(),
      ElementsAre(HasSubstr(R"(another once is already named "a")")));
}

TEST(RenamedMap, KeepsTheStateOfUnnamedEntities) {
  const auto create_world = [](const std::string& map) {
    return TestWorld{}
        .select_map(map)
        .add_object("start", "stairs", {5, 5})
        .add_object("chest", "", {6, 5}, {{"loot", "coins 50"}});
  };
  TestServer server{create_world("cellar")};
  TestClient ada = server.connect_client("ada");
  server.run_admin_command({{"command", "teleport"}, {"player", "ada"}, {"place", "cellar"}});
  ada.run_commands({"wait 0.5", "press a", "leave"});
  ASSERT_EQ(ada.get_coins(), 50);

  server.crash_and_update(create_world("vault").add_settings("formerly.map.vault = ['cellar']"));
  ada.run_command("wait 0.5");
  ada.press_a();

  EXPECT_EQ(ada.get_map_name(), "vault");
  EXPECT_EQ(ada.get_coins(), 50);
}

TEST(ChangedDayLength, KeepsTheDayTheTimeAndTheAgeOfEvents) {
  const auto create_world = [](int day_length) {
    return create_world_with_yarn(R"(<<once>>
<<remember waved>>
<<endonce>>
Day {day()} at {floor(hour())}, {has_heard("mara", "waved", 99)} {has_heard("mara", "waved", 102)}.)")
        .add_settings("event.waved.public = true\nrules.day_length = " +
                      std::to_string(day_length));
  };
  TestServer server{create_world(1440)};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  server.run_admin_command({{"command", "skip"}, {"hours", "100"}});
  ASSERT_THAT(ada.advance_conversation(), ElementsAre("Day 5 at 12, False True."));

  server.reload(create_world(2880));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Day 5 at 12, False True."));
  server.crash_and_update(create_world(700));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Day 5 at 12, False True."));
  server.run_admin_command({{"command", "skip"}, {"hours", "24"}});
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Day 6 at 12, False False."));
}

}  // namespace
}  // namespace hearsay::test
