// Tests common failure modes of dialogue systems, in each script language.

#include <gmock/gmock.h>

#include "server/content/localization/translations.h"
#include "tests/harness/random_script.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class ScriptRecovery : public testing::TestWithParam<Language> {
 protected:
  // Returns a world with the script `json` or `yarn`, depending on the language under test. `json`
  // is the body of the state "entry", optionally followed by further states.
  static TestWorld create_world(const std::string& json, const std::string& yarn) {
    return GetParam() == Language::json ? create_world_with_mara(R"({"entry": [)" + json + "]}")
                                        : create_world_with_yarn(yarn);
  }

  static TestWorld create_choice_world() {
    return create_world(
        R"("Tea or ale?", "►Tea @tea", "►Ale @ale"], "tea": ["Tea it is."], "ale": ["Ale it is.")",
        "Tea or ale?\n-> Tea\n  Tea it is.\n-> Ale\n  Ale it is.");
  }

  static TestWorld create_wages_world() {
    return create_world(
        R"("Hello.", "[not $paid]Your wages. !give coins 5 !set $paid", "Spend them well.", "Bye. @entry !end")",
        "Hello.\n<<once>>\nYour wages.\n<<give coins 5>>\n<<endonce>>\nSpend them well.\nBye.");
  }
};

TEST_P(ScriptRecovery, PlayersWhoInterleaveAnswersEachGetTheirOwnResult) {
  TestServer server{create_choice_world()};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  TestClient cy = server.connect_client("cy");
  for (TestClient* player : {&ada, &ben, &cy}) {
    player->press_a();
  }

  EXPECT_EQ(ben.choose_option(2), "Ale it is.");
  EXPECT_EQ(ada.choose_option(1), "Tea it is.");
  EXPECT_EQ(cy.refresh_view(), "Tea or ale? [Tea] [Ale]");
}

TEST_P(ScriptRecovery, ReconnectingAtAChoiceRestoresTheLineAndItsOptionsOnce) {
  TestServer server{create_choice_world()};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  server.disconnect_client(ada);

  ada = server.connect_client("ada");

  EXPECT_EQ(ada.refresh_view(), "Tea or ale? [Tea] [Ale]");
  EXPECT_EQ(ada.choose_option(1), "Tea it is.");
}

TEST_P(ScriptRecovery, ReconnectingAfterTheLastLineReopensNoDialogue) {
  TestServer server{create_wages_world()};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  server.disconnect_client(ada);

  EXPECT_EQ(server.connect_client("ada").refresh_view(), "");
}

TEST_P(ScriptRecovery, ADisconnectAndACrashAtEveryStepPayOnce) {
  TestServer server{create_wages_world()};
  TestClient ada = server.connect_client("ada");

  for (int step = 0; step < 10; ++step) {
    const std::string displayed_step = ada.press_a();
    server.crash_and_restart();
    server.disconnect_client(ada);
    ada = server.connect_client("ada");
    EXPECT_EQ(ada.refresh_view(), displayed_step);
  }

  EXPECT_EQ(ada.get_coins(), 5);
}

TEST_P(ScriptRecovery, APlayerWhoSpendsTheFeeElsewhereIsNotStuck) {
  TestServer server{
      create_world(R"("Hello.", "Pay 5 coins. !take coins 5", "Thanks.")",
                   "Hello.\nPay 5 coins.\n<<take coins 5>>\nThanks.")
          .add_npc("odo", {12, 5},
                   R"({"entry": ["Here. !give coins 5 !end", "Back. !take coins 5"]})")};
  TestClient ada = server.connect_client("ada");
  for (const char* command : {"goto odo", "press a", "press a", "goto mara", "press a", "press a",
                              "leave", "goto odo", "press a", "press a", "goto mara"}) {
    ada.run_command(command);
  }

  EXPECT_EQ(ada.press_a(), "Pay 5 coins.");
  EXPECT_EQ(ada.press_a(), "refused: You do not have enough.");
  EXPECT_EQ(ada.press_a(), "Hello.");
}

TEST_P(ScriptRecovery, OnlyTheFirstOfTwoPlayersOfferedOneRewardIsPaid) {
  const TestWorld line_reward_world = create_world(
      R"("[$world_gone]Too late. !end", "[not $world_gone]Take it. !give coins 9 !set $world_gone")",
      "<<if $world_gone>>\nToo late.\n<<else>>\nTake it.\n<<give coins 9>>\n<<set $world_gone to "
      "true>>\n<<endif>>");
  const TestWorld option_reward_world = create_world(
      R"("Well?", "►[not $world_gone]Take it. !give coins 9 !set $world_gone", "►No")",
      "Well?\n-> Take it. <<if not $world_gone>>\n  <<give coins 9>>\n  <<set $world_gone to "
      "true>>\n-> No");

  for (const auto& [world, command, expected] :
       {std::tuple{line_reward_world, "press a", "Too late."},
        {option_reward_world, "choose 1", "Well?"}}) {
    TestServer server{world};
    TestClient ada = server.connect_client("ada");
    TestClient ben = server.connect_client("ben");
    ada.press_a();
    ben.press_a();

    ada.run_command(command);

    EXPECT_THAT(ben.run_command(command), testing::StartsWith(expected));
    EXPECT_EQ(ada.get_coins(), 9);
    EXPECT_EQ(ben.get_coins(), 0);
  }
}

TEST_P(ScriptRecovery, AScriptThatLoopsWithNoLineReleasesThePlayerAndIsLogged) {
  TestServer server{
      create_world(R"("Bye. !give coins 1 @loop"], "loop": ["@loop")",
                   "Bye.\n<<give coins 1>>\n<<jump loop>>\n===\ntitle: loop\n---\n<<jump loop>>")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(),
              ElementsAre("Bye.", "refused: Something went wrong in this conversation."));
  EXPECT_EQ(ada.get_coins(), 0);
  EXPECT_EQ(ada.run_command("goto 5 9"), "");
  EXPECT_THAT(server.get_log(),
              testing::ContainsRegex("mara[.a-z]+:[0-9]+:[0-9]+: the script loops with no line"));
}

TEST_P(ScriptRecovery, AnUpdateThatAddsAndRewordsRepeatsNothing) {
  TestServer server{create_wages_world()};
  TestClient ada = server.connect_client("ada");
  for (int step = 0; step < 3; ++step) {
    ada.press_a();
  }

  server.crash_and_update(create_world(
      R"("Welcome. !set new", "[not $paid]Your pay. !give coins 5 !set $paid", "Ahem.", "Spend them well.", "Bye. @entry !end")",
      "<<declare $new = 1>>\nWelcome.\n<<once>>\nYour pay.\n<<give coins "
      "5>>\n<<endonce>>\nAhem.\nSpend them well.\nBye."));

  EXPECT_EQ(ada.refresh_view(), "Spend them well.");
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Bye."));
  EXPECT_THAT(ada.advance_conversation(),
              ElementsAre("Welcome.", "Ahem.", "Spend them well.", "Bye."));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST_P(ScriptRecovery, ARenamedStateKeepsTheCursorAndTheRewardPaid) {
  const auto create_named_state_world = [](const std::string& name) {
    return create_world(
        "\"@" + name + "\"], \"" + name +
            R"(": ["[not paid]Here. !give coins 5 !set paid", "One.", "Two. @entry !end")",
        "<<detour " + name + ">>\n===\ntitle: " + name +
            "\n---\n<<once>>\nHere.\n<<give coins 5>>\n<<endonce>>\nOne.\nTwo.");
  };
  TestServer server{create_named_state_world("job")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  ada.press_a();

  server.crash_and_update(create_named_state_world("work"));

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Two."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("One.", "Two."));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST_P(ScriptRecovery, ARemovedOptionOrLineLeavesNoPlayerStuck) {
  TestServer server{create_choice_world()};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  server.crash_and_update(
      create_world(R"("Tea or ale?", "►Ale @ale"], "ale": ["Ale it is.", "Cheers.")",
                   "Tea or ale?\n-> Ale\n  Ale it is.\n  Cheers."));
  EXPECT_EQ(ada.refresh_view(), "Tea or ale? [Ale]");
  EXPECT_EQ(ada.choose_option(1), "Ale it is.");

  server.crash_and_update(create_world(R"("Tea or ale?", "►Ale @ale"], "ale": ["Cheers.")",
                                       "Tea or ale?\n-> Ale\n  Cheers."));
  EXPECT_EQ(ada.refresh_view(), "Cheers.");

  server.crash_and_update(create_world(R"("All new.")", "All new."));
  EXPECT_EQ(ada.refresh_view(), "All new.");
}

TEST_P(ScriptRecovery, RemovedAndRestoredContentKeepsItsSavedState) {
  const TestWorld original_world =
      create_world(R"("[not met]Here. !give flour 2 !set met", "One.", "Two. @entry !end")",
                   "<<once>>\nHere.\n<<give flour 2>>\n<<endonce>>\nOne.\nTwo.");
  TestServer server{original_world};
  TestClient ada = server.connect_client("ada");
  for (const char* command : {"press a", "press a", "press a", "leave"}) {
    ada.run_command(command);
  }

  server.reload(TestWorld{});
  EXPECT_EQ(ada.get_item_count("flour"), 0);
  server.crash_and_restart();
  ada.run_command("goto 5 5.5");
  server.crash_and_update(original_world);

  EXPECT_EQ(ada.get_item_count("flour"), 2);
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Two."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("One.", "Two."));
}

TEST_P(ScriptRecovery, AReloadAtEveryStepRepeatsNoEffect) {
  TestServer server{create_wages_world()};
  TestClient ada = server.connect_client("ada");

  for (const char* step : {"Hello.", "Your wages.", "Spend them well.", "Bye.", ""}) {
    EXPECT_EQ(ada.press_a(), step);
    server.reload(create_wages_world().add_settings("[item.pie]"));
    EXPECT_EQ(ada.refresh_view(), step);
  }

  EXPECT_EQ(ada.get_coins(), 5);
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);
}

TEST_P(ScriptRecovery, AReloadThatRemovesTheNpcClosesTheConversation) {
  TestServer server{create_wages_world()};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  server.reload(TestWorld{});

  EXPECT_EQ(ada.refresh_view(), "");
  EXPECT_EQ(ada.run_command("goto 9 9"), "");
}

TEST_P(ScriptRecovery, AByteOrderMarkCrlfAndEmojiBeforeATagChangeNothing) {
  const std::string file = GetParam() == Language::json ? "mara.dialog.json" : "mara.yarn";
  const std::string text =
      GetParam() == Language::json
          ? "{\"entry\": [\r\n\r\n\"Hi 🎉!set n 1.5\",\r\n\"[n>1.25]Big.\"]}\r\n"
          : "title: mara\r\n---\r\n\r\nHi 🎉#line:hi\r\n<<if 1.5 > 1.25>>\r\nBig. "
            "\r\n<<endif>>\r\n===\r\n";
  TestServer server{create_world("", "").add_file(file, "\xef\xbb\xbf" + text)};

  EXPECT_THAT(server.connect_client("ada").advance_conversation(), ElementsAre("Hi 🎉", "Big."));
}

TEST_P(ScriptRecovery, AMissingOrOutdatedTranslationShowsTheSourceAndIsListed) {
  std::vector<content::StringRow> rows = content::update_rows(
      {}, content::extract_source_strings(
              *create_world(R"("One.", "Two.", "Three.")", "One.\nTwo. #line:two\nThree.")
                   .load_content()));
  rows[0].translation = "Un.";
  rows[1].translation = "Deux.";
  const TestWorld edited_world =
      create_world(R"("One.", "Two!", "Three.")", "One.\nTwo! #line:two\nThree.")
          .add_file("fr.strings.csv", content::write_string_table(rows));
  TestServer server{edited_world};

  EXPECT_THAT(server.connect_client("ada", "fr").advance_conversation(),
              ElementsAre("Un.", "Two!", "Three."));
  EXPECT_THAT(edited_world.collect_diagnostics(), Contains(HasSubstr(R"(warning: "Two!" has )")));
  EXPECT_THAT(edited_world.collect_diagnostics(),
              Contains(HasSubstr(R"("Three." has no translation into fr)")));
  EXPECT_THAT(edited_world.collect_diagnostics(), Not(Contains(HasSubstr("One."))));
}

INSTANTIATE_TEST_SUITE_P(Both, ScriptRecovery, testing::Values(Language::json, Language::yarn),
                         [](const auto& test) {
                           return test.param == Language::json ? "Json" : "Yarn";
                         });

}  // namespace
}  // namespace hearsay::test
