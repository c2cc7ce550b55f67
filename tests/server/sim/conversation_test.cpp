#include <gmock/gmock.h>

#include "tests/harness/simulation.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* three_line_dialog = R"({"entry": ["One.", "Two.", "Three."]})";

client::RenderBody find_render_body(TestClient& viewer, std::string_view name) {
  for (const client::RenderBody& render_body :
       viewer.get_connection().get_body_sampler().get_remote_bodies()) {
    if ((render_body.map_entity != nullptr ? render_body.map_entity->name : render_body.player) ==
        name) {
      return render_body;
    }
  }
  throw std::runtime_error{"no body named " + std::string{name} + " is in view"};
}

TEST(ConversationPresentation, ThePlayerCannotWalk) {
  Simulation simulation{create_world_with_mara(three_line_dialog)};
  simulation.apply_intent(Press{"mara", "Talk"});

  simulation.walk(Heading::east, 1s);

  EXPECT_EQ(simulation.get_position(), (Point{5000, 5000}));
}

TEST(DialogueLines, ALineHasASpeakerASourceAndAnOptionalVoice) {
  TestServer server{create_world_with_yarn("Hello. #voice:hello\nPlayer: Who is it?\nCrow: Caw.")
                        .add_file("hello.ogg", "a voice")};
  TestClient ada = server.connect_client("ada");
  const auto read_next_line = [&] {
    ada.press_a();
    const DialogueView dialogue_view = ada.get_connection().get_view().dialogue_view.value();
    return std::pair{dialogue_view.speaker, dialogue_view.is_player_speaking};
  };

  EXPECT_EQ(read_next_line(), std::pair(std::string{"mara"}, false));
  EXPECT_THAT(ada.get_connection().get_replica().drain_cues(),
              ElementsAre(Cue{"voice hello", protocol::compute_sha256(to_byte_view("a voice"))}));
  EXPECT_EQ(read_next_line(), std::pair(std::string{"ada"}, true));
  EXPECT_EQ(read_next_line(), std::pair(std::string{"Crow"}, false));
}

TEST(DialogueLines, ARepeatedAnswerSkipsNothing) {
  Simulation simulation{create_world_with_mara(three_line_dialog)};
  simulation.apply_intent(Press{"mara", "Talk"});

  EXPECT_EQ(simulation.apply_intent(DialogueResponse{1}), "");
  EXPECT_EQ(simulation.apply_intent(DialogueResponse{1}), "That step has passed.");
  EXPECT_EQ(simulation.get_player().displayed_step_count, 2);
}

TEST(Conversation, OnlyAnOptionThatWasShownCanBeChosen) {
  Simulation simulation{create_world_with_mara(R"({"entry": ["Pick.", "►A", "►[x]B"]})")};
  simulation.apply_intent(Press{"mara", "Talk"});

  EXPECT_EQ(simulation.apply_intent(DialogueResponse{1, 1}), "That is not one of the options.");
  EXPECT_EQ(simulation.apply_intent(DialogueResponse{1}), "Choose one of the options.");
}

TEST(Conversation, LeavingIsHarmlessWhenNothingIsOpen) {
  TestServer server{create_world_with_mara(three_line_dialog)};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.run_command("leave"), "");
  EXPECT_EQ(ada.press_a(), "One.");
}

TEST(Conversation, AWalkingNpcStandsUntilTheLastPlayerHasLeftAndBystandersSeeIt) {
  TestServer server{create_world_with_mara(
      three_line_dialog,
      {{"routine", "wander"}, {"stay", "0.05"}, {"stroll", "1"}, {"range", "30"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.press_a();
  ben.press_a();
  ada.run_command("leave");
  server.advance_time(1s);
  const client::Pose paused_pose = find_render_body(ada, "mara").pose;

  server.advance_time(2s);
  EXPECT_EQ(find_render_body(ada, "mara").pose.position, paused_pose.position);
  EXPECT_TRUE(paused_pose.movement.is_talking);
  EXPECT_TRUE(find_render_body(ada, "ben").pose.movement.is_talking);

  server.disconnect_client(ben);
  server.advance_time(2s);
  EXPECT_NE(find_render_body(ada, "mara").pose.position, paused_pose.position);
}

TEST(ConversationPresentation, AnNpcTurnsBackAfterwardsAndThePlayerDoesNot) {
  TestServer server{create_world_with_mara(three_line_dialog, {{"facing", "north"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.advance_conversation();
  server.advance_time(1s);

  EXPECT_EQ(find_render_body(ben, "mara").pose.movement.heading, Heading::north);
  EXPECT_EQ(find_render_body(ben, "ada").pose.movement.heading, Heading::east);
}

TEST(Conversation, AnIdlePlayerLeavesAfterTwoMinutesAndKeepsTheCursor) {
  TestServer server{create_world_with_mara(three_line_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  ada.press_a();

  EXPECT_EQ(ada.run_command("wait 119"), "Two.");
  EXPECT_EQ(ada.run_command("wait 2"), "");
  EXPECT_EQ(ada.press_a(), "Two.");
}

TEST(Conversation, AFullInventoryRejectsTheWholeStepAndKeepsItOpen) {
  TestServer server{create_world_with_mara(R"({"entry": [
    "Flour. !give flour 9999999", "More. !give coins 1 !give flour 1"]})")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  ada.press_a();

  EXPECT_EQ(ada.press_a(), "refused: Your bag is full.");
  EXPECT_EQ(ada.refresh_view(), "More.");
  EXPECT_EQ(ada.get_coins(), 0);
}

TEST(Conversation, AFailedTakeCommandChangesNothingAndRestartsTheScript) {
  TestServer server{create_world_with_mara(R"({"entry": [
    "[$sold]Again?", "Hello.", "Pay. !set $sold !give flour 1 !take coins 5"]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(),
              ElementsAre("Hello.", "Pay.", "refused: You do not have enough."));
  EXPECT_EQ(ada.get_item_count("flour"), 0);
  EXPECT_EQ(ada.press_a(), "Hello.");
}

TEST(Conversation, ResumingAStepDoesNotRerollItsRandomConditions) {
  TestServer server{create_world_with_mara(R"({"entry": ["Pick.", "►[dice(2)=1]A", "►[dice(2)=1]B",
    "►[dice(2)=1]C", "►[dice(2)=1]D", "►E"]})")};
  TestClient ada = server.connect_client("ada");
  const std::string first_step = ada.press_a();

  for (int attempt = 0; attempt < 10; ++attempt) {
    ada.run_command("leave");
    EXPECT_EQ(ada.press_a(), first_step);
  }
}

TEST(Conversation, AFinishedScriptLeavesNoCursor) {
  TestServer server{create_world_with_yarn("Mara: Good day.")};
  TestClient ada = server.connect_client("ada");
  const auto count_cursors = [&] {
    return server.get_world().find_player("ada")->character.script_cursors.size();
  };

  EXPECT_EQ(ada.press_a(), "Good day.");
  EXPECT_EQ(count_cursors(), 1);
  EXPECT_EQ(ada.press_a(), "");
  EXPECT_EQ(count_cursors(), 0);

  server.crash_and_restart();
  EXPECT_EQ(count_cursors(), 0);
  EXPECT_EQ(ada.press_a(), "Good day.");
}

TEST(DefaultConversation, ANewNpcIsBlankAndValid) {
  const TestWorld world = TestWorld{}.add_object("npc", "odo", {6, 5});
  TestServer server{world};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(world.collect_diagnostics(), ElementsAre());
  EXPECT_EQ(ada.get_prompt(), "Talk odo");
  EXPECT_TRUE(ada.get_connection().get_view().quest_markers.markers.empty());
  EXPECT_EQ(ada.press_a(), "");
}

TEST(ConversationPresentation, ThePlayerCannotAttack) {
  Simulation simulation{create_world_with_mara(three_line_dialog)};
  simulation.apply_intent(Press{"mara", "Talk"});

  EXPECT_EQ(simulation.apply_intent(Attack{}), "You cannot do that now.");
  simulation.apply_intent(EndConversation{});
  EXPECT_EQ(simulation.apply_intent(Attack{}), "");
}

TEST(DialogueLines, ALineWithNoSpeakerHasTheDisplayName) {
  TestServer server{create_world_with_mara(three_line_dialog, {{"display_name", "Old Mara"}})};
  TestClient ada = server.connect_client("ada");

  ada.press_a();

  EXPECT_EQ(ada.get_connection().get_view().dialogue_view.value().speaker, "Old Mara");
}

}  // namespace
}  // namespace hearsay::test
