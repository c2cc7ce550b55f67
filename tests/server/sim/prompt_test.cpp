#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "client/core/facing_controller.h"
#include "tests/harness/simulation.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* hello_dialog = R"({"entry": ["Hello. @entry !end"]})";
constexpr const char* offer_expired_message = "That is no longer on offer.";

// Returns a world in which a step to the east moves the focus from Ann to Bob.
TestWorld create_two_npc_world() {
  return TestWorld{}.add_npc("ann", {4, 5}, hello_dialog).add_npc("bob", {6.5, 5}, hello_dialog);
}

TEST(InteractionRegistry, AnEntityIsRegisteredWhenItAppearsAndUnregisteredWhenItLeaves) {
  TestServer server{TestWorld{}};
  TestClient ada = server.connect_client("ada");

  server.reload(TestWorld{}.add_object("thing", "bell", {6.9, 5}, {{"verb", "Ring"}}));
  EXPECT_EQ(ada.get_prompt(), "Ring bell");

  server.reload(TestWorld{}.add_object("thing", "bell", {7.1, 5}));
  EXPECT_EQ(ada.get_prompt(), "");
}

TEST(FocusSelection, TheFocusIsTheNearestEntityThatHasThePlayerInItsOwnRange) {
  const Simulation simulation{TestWorld{}
                                  .add_npc("near", {6, 5}, hello_dialog, {{"range", "0.5"}})
                                  .add_npc("middle", {8, 5}, hello_dialog, {{"range", "3"}})
                                  .add_npc("far", {9, 5}, hello_dialog, {{"range", "9"}})};

  EXPECT_EQ(simulation.get_focus(), "middle");
}

TEST(FocusSelection, ATieIsBrokenByName) {
  const Simulation simulation{
      TestWorld{}.add_npc("zed", {4, 5}, hello_dialog).add_npc("abe", {6, 5}, hello_dialog)};

  EXPECT_EQ(simulation.get_focus(), "abe");
}

TEST(FocusSelection, AWallBlocksTheFocusUnlessItIsLow) {
  const TestWorld shop_world = TestWorld{}.add_npc("mara", {6.9, 5}, hello_dialog);

  EXPECT_EQ(Simulation{TestWorld{shop_world}.add_wall({5.5, 0}, {0.5, 20})}.get_focus(), "");
  EXPECT_EQ(Simulation{TestWorld{shop_world}.add_wall({5.5, 0}, {0.5, 20}, {{"low", "true"}})}
                .get_focus(),
            "mara");
}

TEST(FocusSelection, AWorldCanReachAheadOfThePlayerInstead) {
  const Simulation simulation{TestWorld{}
                                  .add_npc("behind", {5, 4.5}, hello_dialog)
                                  .add_npc("ahead", {5.5, 7}, hello_dialog)
                                  .add_settings("[rules]\nreach = \"ahead\"")};

  EXPECT_EQ(simulation.get_focus(), "ahead");
}

TEST(FocusSelection, AConditionOrDisablingUpdatesTheFocusImmediately) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Try the lever. !set $told !disable mara"]})")
          .add_object("thing", "lever", {5, 5.5}, {{"condition", "$told"}})};
  TestClient ada = server.connect_client("ada");
  EXPECT_EQ(ada.get_focus(), "mara");

  ada.advance_conversation();
  EXPECT_EQ(ada.get_focus(), "lever");

  ada.run_command("goto 7.5 4");
  EXPECT_EQ(ada.get_focus(), "");
  EXPECT_EQ(server.connect_client("ben").get_focus(), "mara");
}

TEST(InteractiveEntities, ASharedEntityIsDisabledForEveryone) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Gone. !disable mara"]})", {{"shared", "true"}})};
  TestClient ben = server.connect_client("ben");

  server.connect_client("ada").advance_conversation();

  EXPECT_EQ(ben.get_focus(), "");
}

TestWorld create_focus_hook_world() {
  TestWorld world = TestWorld{}.add_settings(R"(cues = ["told"])");
  for (const auto& [name, x] : {std::pair{"ann", 4.0}, {"bob", 6.5}}) {
    world.add_object(
        "thing", name, {x, 5},
        {{"on_focus", name + std::string{"_has"}}, {"on_unfocus", name + std::string{"_lost"}}});
    world.add_file(name + std::string{".yarn"},
                   fmt::format("title: {0}_has\n---\n<<told {0} has>>\n===\ntitle: "
                               "{0}_lost\n---\n<<told {0} lost>>\n===",
                               name));
  }
  return world;
}

TEST(FocusHooks, TheOldFocusIsNotifiedBeforeTheNew) {
  TestServer server{create_focus_hook_world()};
  TestClient ada = server.connect_client("ada");
  server.advance_time(1s);

  ada.run_command("goto 6 5");

  EXPECT_THAT(ada.take_cues(), ElementsAre("told ann has", "told ann lost", "told bob has"));
}

TEST(FocusHooks, WalkingAlongABoundaryDoesNotFlicker) {
  TestServer server{create_focus_hook_world().add_settings("[rules]\nfocus_interval = 0.05")};
  TestClient ada = server.connect_client("ada");
  ada.get_client().movement_input_callback = [](Point position) {
    return position.x < 5250 ? Heading::east : Heading::west;
  };

  server.advance_time(3s);

  const auto hook_count = std::ranges::count_if(
      ada.take_cues(), [](const std::string& cue) { return cue.contains("ann"); });
  EXPECT_GT(hook_count, 2);
  EXPECT_LE(hook_count, 3s / 300ms);
}

TEST(PromptVerbs, APromptOffersTwoVerbsAndScriptsSeeTheirNames) {
  const TestWorld world = create_world_with_mara(R"({"entry": ["[verb()=Wave]Waved.", "Talked."]})",
                                                 {{"extra_verbs", "Wave, Bow"}});
  TestServer server{world};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(world.collect_diagnostics(),
              ElementsAre(HasSubstr("warning: there are only two buttons")));
  EXPECT_THAT(ada.get_connection().get_view().prompt.value().verbs, ElementsAre("Talk", "Wave"));
  EXPECT_EQ(ada.run_command("press x"), "Waved.");
  EXPECT_EQ(Simulation{world}.apply_intent(Press{"mara", "Bow"}), offer_expired_message);
}

TEST(InputPriority, AConversationAndThenABannerHideThePromptAndConsumeThePress) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Well done. !banner Done @entry !end"]})")};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  EXPECT_EQ(ada.get_focus(), "");

  ada.press_a();
  EXPECT_EQ(ada.get_connection().get_view().banner.value().text, "Done");
  EXPECT_EQ(ada.get_focus(), "");

  EXPECT_EQ(ada.press_a(), "");
  EXPECT_EQ(ada.get_focus(), "mara");
}

TEST(PromptSuppression, ABannerExpiresAfterThreeSeconds) {
  TestServer server{create_world_with_mara(R"({"entry": ["Well done. !banner Done"]})")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  server.advance_time(2800ms);
  EXPECT_TRUE(ada.get_connection().get_view().banner);

  server.advance_time(300ms);
  EXPECT_FALSE(ada.get_connection().get_view().banner);
}

TEST(PressValidation, APressInFlightActsOnWhatWasShown) {
  Simulation simulation{create_two_npc_world()};
  simulation.walk(Heading::east, Ticks{5});
  simulation.advance_time(Ticks{4});
  ASSERT_EQ(simulation.get_focus(), "bob");

  EXPECT_EQ(simulation.apply_intent(Press{"ann", "Talk"}), "");
  EXPECT_EQ(simulation.get_conversation_partner(), "ann");
}

TEST(PressValidation, AnInteractionExpiresHalfASecondAfterItIsReplaced) {
  Simulation simulation{create_two_npc_world()};
  simulation.walk(Heading::east, Ticks{5});
  simulation.advance_time(Ticks{15});

  EXPECT_EQ(simulation.apply_intent(Press{"ann", "Talk"}), offer_expired_message);
  EXPECT_EQ(simulation.get_conversation_partner(), "");
}

TEST(PressValidation, UsingAnInteractionInvalidatesOlderOnes) {
  Simulation simulation{create_two_npc_world()};
  simulation.walk(Heading::east, Ticks{5});
  simulation.apply_intent(Press{"bob", "Talk"});
  simulation.advance_time(Ticks{1});
  ASSERT_EQ(simulation.get_conversation_partner(), "bob");
  simulation.apply_intent(EndConversation{});

  EXPECT_EQ(simulation.apply_intent(Press{"ann", "Talk"}), offer_expired_message);
}

TEST(PressValidation, APressInFlightDoesNotInterruptATriggersConversation) {
  Simulation simulation{
      create_two_npc_world().add_area("trigger", "line", {6.1, 0}, {2, 20}, {{"script", "bob"}})};
  simulation.walk(Heading::east, Ticks{7});
  ASSERT_EQ(simulation.get_conversation_partner(), "line");

  EXPECT_EQ(simulation.apply_intent(Press{"ann", "Talk"}), offer_expired_message);
}

TEST(FocusSelection, AWorldCanSetTheBoxAhead) {
  const auto get_prompt_with_rules = [](const std::string& reach_settings) {
    TestServer server{TestWorld{}
                          .add_object("npc", "odo", {5, 9})
                          .add_settings("[rules]\nreach = 'ahead'\n" + reach_settings)};
    return server.connect_client("ada").get_prompt();
  };

  EXPECT_EQ(get_prompt_with_rules(""), "");
  EXPECT_EQ(get_prompt_with_rules("reach_offset = 4"), "Talk odo");
  EXPECT_EQ(get_prompt_with_rules("reach_size = 5.2"), "Talk odo");
}

TEST(PressValidation, APressOnAnInteractionThatWasNeverOfferedIsRejected) {
  Simulation simulation{create_two_npc_world()};

  EXPECT_EQ(simulation.apply_intent(Press{"bob", "Talk"}), offer_expired_message);
  EXPECT_EQ(simulation.apply_intent(Press{"nobody", "Talk"}), offer_expired_message);
}

TEST(Jumping, AJumpClearsALowHazardButNotAHighOne) {
  for (const bool is_low : {true, false}) {
    TestServer server{TestWorld{}.add_area("hazard", "spikes", {5.5, 0}, {0.75, 20},
                                           {{"low", is_low ? "true" : "false"}})};
    TestClient ada = server.connect_client("ada");

    EXPECT_EQ(ada.run_command("jump 7 5"), "");
    EXPECT_EQ(ada.get_connection().get_body_sampler().get_local_body().is_flashing, !is_low);
  }
}

TEST(Jumping, OthersSeeAStandingJump) {
  TestServer server{TestWorld{}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.press_a();
  server.advance_time(400ms);

  EXPECT_GT(ben.get_connection().get_body_sampler().get_remote_bodies().at(0).height, 0);
}

TEST(Jumping, ButtonADoesNotJumpForHalfASecondAfterAPrompt) {
  TestServer server{TestWorld{}.add_object("pickup", "purse", {6, 5})};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  server.advance_time(400ms);
  EXPECT_FALSE(ada.get_connection().press_button(client::Button::a));
  server.advance_time(150ms);
  EXPECT_TRUE(ada.get_connection().press_button(client::Button::a));
}

TEST(Jumping, AFloodOfJumpsDoesNotKeepAPlayerInTheAir) {
  Simulation simulation{TestWorld{}};
  int jump_count = 0;

  for (int tick = 0; tick < 10 * ticks_per_second; ++tick) {
    jump_count += static_cast<int>(
        simulation.apply_input(PlayerIntent{Simulation::account, Jump{simulation.get_time()}})
            .status_changes.size());
    simulation.advance_time(Ticks{1});
  }

  EXPECT_EQ(jump_count, 16);
}

TEST(NpcIndicators, ANameplateHasTheRangeOfItsPromptAndIsHiddenInConversation) {
  TestServer server{create_world_with_mara(hello_dialog, {{"range", "3"}})};
  TestClient ada = server.connect_client("ada");
  const auto has_nameplate = [&] {
    return should_show_nameplate(ada.get_connection(),
                                 ada.get_connection().get_body_sampler().get_remote_bodies().at(0));
  };

  ada.run_command("goto 2.9 5");
  EXPECT_EQ(ada.get_focus(), "");
  EXPECT_FALSE(has_nameplate());

  ada.run_command("goto 3.1 5");
  EXPECT_EQ(ada.get_focus(), "mara");
  EXPECT_TRUE(has_nameplate());

  ada.press_a();
  EXPECT_FALSE(has_nameplate());
}

TEST(PromptVerbs, TradeTakesPriorityOverOtherExtraVerbs) {
  const TestWorld world = create_market_world().add_npc(
      "odo", {5, 5.5}, hello_dialog, {{"trade", "swaps"}, {"extra_verbs", "Wave"}});
  TestServer server{world};

  EXPECT_THAT(world.collect_diagnostics(), ElementsAre(HasSubstr("there are only two buttons")));
  EXPECT_THAT(server.connect_client("ada").get_connection().get_view().prompt.value().verbs,
              ElementsAre("Talk", "Trade"));
}

TEST(InputPriority, AConversationConsumesThePressBeforeBannersAndTheNewestBannerIsDismissedFirst) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["One. !banner Old !banner New", "Two."]})")};
  TestClient ada = server.connect_client("ada");
  const auto get_banner_text = [&] { return ada.get_connection().get_view().banner.value().text; };
  ada.press_a();

  EXPECT_EQ(ada.press_a(), "Two.");
  EXPECT_EQ(ada.press_a(), "");
  EXPECT_EQ(get_banner_text(), "New");
  ada.press_a();
  EXPECT_EQ(get_banner_text(), "Old");
}

TEST(NpcIndicators, AQuestMarkerHasTheRangeOfItsPrompt) {
  TestServer server{create_world_with_mara(hello_dialog, {{"range", "3"}, {"bubble", "true"}})};
  TestClient ada = server.connect_client("ada");

  ada.run_command("goto 2.9 5");
  EXPECT_TRUE(ada.get_connection().get_view().quest_markers.markers.empty());
  ada.run_command("goto 3.1 5");
  EXPECT_EQ(ada.get_connection().get_view().quest_markers.markers.size(), 1);
}

}  // namespace
}  // namespace hearsay::test
