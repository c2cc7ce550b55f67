#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string format_node(const std::string& title, const std::string& body) {
  return "title: " + title + "\n---\n" + body + "\n===\n";
}

// Returns a world in which Mara says "Hello." and offers the quest "job", defined by `quest_toml`.
TestWorld create_quest_world(const std::string& quest_toml, Properties mara_properties = {},
                             const std::string& yarn = "") {
  mara_properties.insert({{"dialogue", "Hello"}, {"quest", "job"}});
  return TestWorld{}
      .add_object("npc", "mara", {6, 5}, mara_properties)
      .add_object("chest", "bin", {5, 10}, {{"loot", "flour 2"}})
      .add_file("mara.yarn", format_node("Hello", "Hello.") + yarn)
      .add_file("job.toml", "[item.flour]\n[quest.job]\n" + quest_toml);
}

constexpr const char* flour_quest_toml = R"(
    rewards = { coins = 10 }
    stage = [{ objectives = [{ collect = "flour", count = 2 }] }])";

void accept_quest(TestClient& player) {
  player.converse_with("mara");
  player.run_commands({"choose 1"});
}

TEST(QuestLifecycle, StagesComeInOrderAndNeedAllOrAnyOfTheirObjectives) {
  TestServer server{create_quest_world(R"(stage = [
          { objectives = [{ reach = "pond" }, { signal = "rang" }] },
          { needs = "any", objectives = [{ talk = "odo" }, { collect = "flour" }] }])",
                                       {}, format_node("Ring", "<<signal rang>>"))
                        .add_area("location", "pond", {10, 10}, {2, 2})
                        .add_object("thing", "bell", {12, 5}, {{"script", "Ring"}})
                        .add_object("npc", "odo", {2, 12})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  ada.use_entity("odo");
  ada.use_entity("bell");
  EXPECT_EQ(ada.get_report()["objectives"]["job"][1]["note"], "1/1");
  ada.run_command("goto pond");
  EXPECT_EQ(ada.get_quest_status("job"), "active");
  ada.use_entity("odo");
  EXPECT_EQ(ada.get_quest_status("job"), "ready");
}

TEST(QuestLifecycle, ALocationIsReachedByADoorThatLeadsIntoIt) {
  TestServer server{create_quest_world(R"(stage = [{ objectives = [{ reach = "pond" }] }])")
                        .add_area("location", "pond", {10, 10}, {4, 4})
                        .add_object("door", "hatch", {2, 5}, {{"to", "pond"}})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  ada.run_commands({"goto hatch", "press a", "wait 1"});

  EXPECT_EQ(ada.get_quest_status("job"), "ready");
}

TEST(QuestLifecycle, AQuestCanBeDeclinedAbandonedAndAcceptedAgain) {
  TestServer server{create_quest_world(flour_quest_toml)};
  TestClient ada = server.connect_client("ada");

  ada.advance_conversation();
  EXPECT_EQ(ada.press_a(), "refused: Choose one of the options.");
  ada.choose_option(2);
  EXPECT_EQ(ada.get_quest_status("job"), "");

  accept_quest(ada);
  EXPECT_EQ(ada.run_command("abandon job"), "");
  EXPECT_EQ(ada.get_quest_status("job"), "available");
  accept_quest(ada);
  EXPECT_EQ(ada.get_quest_status("job"), "active");
}

TEST(QuestLifecycle, AnOutcomeAddsItsRewardsAndOpensTheQuestsThatFollowIt) {
  TestServer server{create_quest_world(
      R"(rewards = { coins = 1 }
          outcome.kind.rewards = { coins = 10 }
          outcome.cruel.rewards = { flour = 1 }
          [quest.thanks]
          after = ["job:kind"]
          [quest.revenge]
          after = ["job:cruel"])",
      {{"turn_in_dialogue", "End"}, {"quest", "job, revenge, thanks"}},
      format_node("End",
                  "Well?\n-> Kind\n  <<end_quest job kind>>\n-> Cruel\n  <<end_quest job cruel>>\n"
                  R"({outcome("job")}, {quest("thanks")}, {quest("revenge")})"))};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.advance_conversation();

  EXPECT_EQ(ada.choose_option(1), "kind, available, unavailable");
  EXPECT_EQ(ada.get_coins(), 11);
}

TEST(QuestLifecycle, AFailedQuestIsNotOfferedAgain) {
  TestServer server{create_quest_world(flour_quest_toml, {{"in_progress_dialogue", "Late"}},
                                       format_node("Late", "<<fail_quest job>>"))};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.advance_conversation();

  ada.advance_conversation();

  EXPECT_EQ(ada.get_quest_status("job"), "failed");
  EXPECT_EQ(ada.get_panel_kind(), "");
}

TEST(QuestProgress, TheQuestMarkerFollowsEachPlayersStateAndCanBeForcedOn) {
  TestServer server{
      create_quest_world(flour_quest_toml).add_object("npc", "odo", {12, 5}, {{"bubble", "true"}})};
  TestClient ada = server.connect_client("ada");
  const auto get_quest_marker = [](TestClient player, const std::string& npc) {
    player.run_command("goto " + npc);
    return player.get_report()["bubbles"][npc].asString();
  };

  accept_quest(ada);
  EXPECT_EQ(get_quest_marker(ada, "mara"), "active");
  ada.use_entity("bin");
  EXPECT_EQ(get_quest_marker(ada, "mara"), "ready");
  EXPECT_EQ(get_quest_marker(server.connect_client("ben"), "mara"), "available");
  ada.advance_conversation();
  EXPECT_EQ(get_quest_marker(ada, "odo"), "available");
  EXPECT_EQ(get_quest_marker(ada, "mara"), "");
}

TEST(QuestProgress, ATurnInTakesWhatWasCollectedAndShowsItsRewardsAndLevelUps) {
  TestServer server{create_quest_world("experience = 10" + std::string{flour_quest_toml})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.use_entity("bin");

  ada.converse_with("mara");

  EXPECT_EQ(ada.get_item_count("flour"), 0);
  EXPECT_EQ(ada.get_coins(), 10);
  EXPECT_EQ(ada.get_report()["banner"], "Quest done: job\n10 × Coins, 10 experience");
  ada.press_a();
  EXPECT_EQ(ada.get_report()["banner"], "ada is now level 2");
}

TEST(QuestProgress, LosingCollectedItemsMakesTheQuestActiveAgain) {
  TestServer server{create_quest_world(flour_quest_toml)};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.use_entity("bin");

  ada.run_command("discard flour 1");
  ada.converse_with("mara");

  EXPECT_EQ(ada.get_quest_status("job"), "active");
  EXPECT_EQ(ada.get_report()["objectives"]["job"][0]["note"], "1/2");
}

TEST(QuestProgress, ACrashAtEveryStepOfATurnInPaysOnce) {
  TestServer server{create_quest_world(flour_quest_toml, {{"turn_in_dialogue", "Thanks"}},
                                       format_node("Thanks", "Thanks.\nTruly."))};
  TestClient ada = server.connect_client("ada");

  for (const char* command : {"press a", "press a", "choose 1", "goto bin", "press a", "goto mara",
                              "press a", "press a", "press a", "goto mara", "press a", "press a"}) {
    const std::string displayed_step = ada.run_command(command);
    const bool is_offered = ada.get_panel_kind() == "quest";
    server.advance_time(5s);
    server.crash_and_restart();
    EXPECT_EQ(ada.refresh_view(), displayed_step) << command;
    EXPECT_EQ(ada.get_panel_kind() == "quest", is_offered);
  }
  EXPECT_EQ(ada.get_coins(), 10);
}

TEST(Quests, ProgressSurvivesAnEditARemovalAndARename) {
  const std::string guard_quest_toml =
      R"(stage = [{ objectives = [{ talk = "guard", count = 2 }] }])";
  const auto add_guards = [](TestWorld world) {
    return world.add_object("npc", "ann", {12, 5}, {{"tags", "guard"}})
        .add_object("npc", "bob", {12, 12}, {{"tags", "guard"}});
  };
  TestServer server{add_guards(create_quest_world(guard_quest_toml))};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.use_entity("ann");

  server.reload(TestWorld{});
  EXPECT_EQ(ada.get_quest_status("job"), "");
  server.crash_and_update(
      add_guards(TestWorld{}.add_settings("formerly.quest.task = [\"job\"]\n[quest.task]\n"
                                          R"(stage = [{ objectives = [{ talk = "guard" }] }])")));

  EXPECT_EQ(ada.get_quest_status("task"), "ready");
}

TEST(ConversationObjectives,
     TheConversationCountsFirstSoALastObjectiveAtTheGiverIsTurnedInImmediately) {
  TestServer server{create_quest_world(R"(stage = [{ objectives = [{ talk = "mara" }] }])")};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  ada.advance_conversation();

  EXPECT_EQ(ada.get_quest_status("job"), "turned_in");
}

TEST(ConversationObjectives, EachNpcThatSharesATagCountsOnce) {
  TestServer server{
      create_quest_world(R"(stage = [{ objectives = [{ talk = "guard", count = 2 }] }])")
          .add_object("npc", "ann", {12, 5}, {{"tags", "guard"}})
          .add_object("npc", "bob", {12, 12}, {{"tags", "guard"}})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  ada.use_entity("ann");
  ada.press_a();
  EXPECT_EQ(ada.get_quest_status("job"), "active");
  ada.use_entity("bob");
  EXPECT_EQ(ada.get_quest_status("job"), "ready");
}

TEST(DefaultConversation, EachQuestPhaseHasItsLinesAndTheShopOpensLast) {
  TestServer server{create_quest_world(flour_quest_toml + std::string{"\n[shop.stall]"},
                                       {{"accepted_dialogue", "Yes"},
                                        {"declined_dialogue", "No"},
                                        {"in_progress_dialogue", "Wait"},
                                        {"shop", "stall"}},
                                       format_node("Yes", "Good.\n<<stop>>\nNever.") +
                                           format_node("No", "Pity.") +
                                           format_node("Wait", "Hurry."))};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Hello."));
  EXPECT_EQ(ada.choose_option(2), "Pity.");
  ada.press_a();
  EXPECT_EQ(ada.get_panel_kind(), "shop");

  ada.converse_with("mara");
  EXPECT_EQ(ada.choose_option(1), "Good.");
  ada.press_a();
  EXPECT_EQ(ada.get_panel_kind(), "shop");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Hurry."));
}

TEST(DefaultConversation, TheDialogueIsNeverPlayedTwiceInOneConversation) {
  TestServer server{create_quest_world(flour_quest_toml)};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  EXPECT_EQ(ada.choose_option(1), "");
}

TEST(DefaultConversation,
     LeavingEndsTheSequenceAndTheNextConversationResumesButTradeStaysAvailable) {
  TestServer server{create_market_world().add_npc("odo", {5, 9},
                                                  R"({"entry": ["One.", "Two. @entry !end"]})",
                                                  {{"shop", "stall"}, {"trade", "swaps"}})};
  TestClient ada = server.connect_client("ada");
  ada.run_commands({"goto odo", "press a", "press a", "leave"});
  EXPECT_EQ(ada.get_panel_kind(), "");

  ada.run_command("press x");
  EXPECT_EQ(ada.get_panel_kind(), "barter");
  EXPECT_THAT(ada.converse_with("odo"), ElementsAre("Two."));
  EXPECT_EQ(ada.get_panel_kind(), "shop");
}

TEST(DefaultConversation, AWriterCanOfferAQuestFromEitherLanguage) {
  for (TestWorld world :
       {create_world_with_yarn(
            "Help?\n<<offer_quest job>>\n<<if was_accepted()>>\nThanks.\n<<endif>>"),
        create_world_with_mara(
            R"({"entry": ["Help? !offer_quest job", "[was_accepted()]Thanks."]})")}) {
    TestServer server{world.add_file("job.toml", "[quest.job]")};
    TestClient ada = server.connect_client("ada");
    ada.advance_conversation();

    EXPECT_EQ(ada.choose_option(1), "Thanks.");
    EXPECT_EQ(ada.get_quest_status("job"), "ready");
  }
}

TEST(DefaultConversation, MutuallyRecursiveScriptsFail) {
  TestServer server{
      create_world_with_yarn("<<play_lines other>>\n===\ntitle: other\n---\n<<play_lines mara>>")};

  EXPECT_THAT(server.connect_client("ada").press_a(), HasSubstr("Something went wrong"));
}

TEST(QuestChecks, EachErrorIsReported) {
  const auto check_objective = [](const std::string& fields) {
    return create_quest_world("stage = [{ objectives = [{ " + fields + " }] }]")
        .collect_diagnostics();
  };

  EXPECT_THAT(
      check_objective(R"(talk = "marta")"),
      ElementsAre(HasSubstr(
          R"(error: no NPC or usable thing has the name or tag "marta"; did you mean "mara"?)")));
  EXPECT_THAT(check_objective(R"(defeat = "mara")"),
              ElementsAre(HasSubstr("error: no hostile NPC")));
  EXPECT_THAT(check_objective(R"(signal = "rang")"),
              ElementsAre(HasSubstr("error: no script sends")));
  EXPECT_THAT(check_objective(R"(talk = "mara", count = 2)"),
              ElementsAre(HasSubstr("can never be finished")));
  EXPECT_THAT(check_objective(R"(collect = "coins")"),
              ElementsAre(HasSubstr(R"(nothing gives "coins")")));
  EXPECT_THAT(check_objective(R"(tlak = "mara")"), Contains(HasSubstr(R"(did you mean "talk"?)")));
  EXPECT_THAT(create_quest_world("after = [\"job\"]").collect_diagnostics(),
              ElementsAre(HasSubstr("error: quest \"job\" is in a cycle")));
  EXPECT_THAT(create_quest_world("[quest.other]").collect_diagnostics(),
              ElementsAre(HasSubstr("\"other\" can never start")));
  EXPECT_THAT(create_world_with_yarn("<<start_quest job>>")
                  .add_file("job.toml", "[quest.job]")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr("\"job\" can never finish")));
  EXPECT_THAT(create_quest_world("[quest.job.outcome.odd]").collect_diagnostics(),
              ElementsAre(HasSubstr("never ends in \"odd\"")));
}

TEST(ConversationObjectives, OneConversationCountsForEveryActiveQuest) {
  const std::string odo_quest_toml = R"(stage = [{ objectives = [{ talk = "odo" }] }])";
  TestServer server{create_quest_world(odo_quest_toml + "\n[quest.errand]\n" + odo_quest_toml)
                        .add_object("npc", "ann", {12, 12}, {{"quest", "errand"}})
                        .add_object("npc", "odo", {12, 5})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);
  ada.run_commands({"goto ann", "press a", "choose 1"});

  ada.use_entity("odo");

  EXPECT_EQ(ada.get_quest_status("job"), "ready");
  EXPECT_EQ(ada.get_quest_status("errand"), "ready");
}

TEST(DefaultConversation, LinesForInProgressAndTurnInFallBackToTheDialogue) {
  TestServer server{create_quest_world(flour_quest_toml)};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Hello."));
  ada.use_entity("bin");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Hello."));
  EXPECT_EQ(ada.get_quest_status("job"), "turned_in");
}

TEST(QuestProgress, ALocationHasNoPrompt) {
  TestServer server{TestWorld{}.add_area("location", "pond", {4, 4}, {2, 2})};

  EXPECT_EQ(server.connect_client("ada").get_prompt(), "");
}

TEST(QuestProgress, AQuestMarkerIsForcedOnOnlyForAnNpcWithNoQuest) {
  TestServer server{create_quest_world("", {{"bubble", "true"}})};
  TestClient ada = server.connect_client("ada");
  accept_quest(ada);

  ada.advance_conversation();
  ada.run_command("wait 4");

  ASSERT_EQ(ada.get_quest_status("job"), "turned_in");
  EXPECT_EQ(ada.get_report()["bubbles"]["mara"].asString(), "");
}

}  // namespace
}  // namespace hearsay::test
