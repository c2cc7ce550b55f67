#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Returns a world with a north-south wall that has a closed gate at (8, 5).
TestWorld create_gate_world(const Properties& gate_properties = {}) {
  return TestWorld{}
      .add_wall({8, 0}, {1, 4})
      .add_wall({8, 6}, {1, 14})
      .add_area("door", "gate_door", {8, 4}, {1, 2}, gate_properties)
      .add_settings("[item.key]\n[item.flour]");
}

TEST(InteractiveEntities, AChestGivesEachPlayerItsLootOnceAndShowsItInAPanel) {
  TestServer server{
      create_gate_world().add_object("chest", "box", {6, 5}, {{"loot", "flour 2, coins 5"}})};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  EXPECT_THAT(ada.get_connection().get_view().panel.value().rows,
              ElementsAre(PanelRow{"coins", "Coins", 5}, PanelRow{"flour", "flour", 2}));
  ada.press_a();
  server.crash_and_restart();

  EXPECT_EQ(ada.get_coins(), 5);
  EXPECT_EQ(ada.get_focus(), "");
  EXPECT_TRUE(ada.get_entity_view("box").is_open);
  EXPECT_EQ(server.connect_client("ben").get_prompt(), "Open box");
}

TEST(Entities, AChestWhoseLootDoesNotAllFitStaysShut) {
  TestServer server{create_world_with_mara(R"({"entry": ["!give flour 9999999"]})")
                        .add_object("chest", "box", {5, 9}, {{"loot", "coins 5, flour"}})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  EXPECT_EQ(ada.use_entity("box"), "refused: Your bag is full.");
  EXPECT_EQ(ada.get_coins(), 0);
  EXPECT_EQ(ada.get_prompt(), "Open box");
}

TEST(PromptSuppression, APanelHidesThePromptAndConsumesThePress) {
  TestServer server{TestWorld{}.add_object("sign", "notice", {6, 5}, {{"text", "Keep out."}})};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  EXPECT_EQ(ada.get_connection().get_view().panel.value().text, "Keep out.");
  EXPECT_EQ(ada.get_prompt(), "");

  ada.press_a();
  EXPECT_FALSE(ada.get_connection().get_view().panel);
  EXPECT_EQ(ada.get_prompt(), "Read notice");
}

TEST(InteractiveEntities, ASharedPickupGoesToOnePlayerAndRespawnsOnItsTimer) {
  TestServer server{TestWorld{}.add_object(
      "pickup", "purse", {6, 5}, {{"loot", "coins"}, {"shared", "true"}, {"reset", "20"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.get_connection().press_button(client::Button::a);
  ben.get_connection().press_button(client::Button::a);
  server.advance_time(12s);
  EXPECT_EQ(ada.get_coins() + ben.get_coins(), 1);
  EXPECT_TRUE(ben.get_entity_view("purse").is_removed);

  server.crash_and_restart();
  server.advance_time(10s);
  EXPECT_EQ(ben.get_prompt(), "Take purse");
}

TEST(InteractiveEntities, AGateBlocksEveryonesPathUntilOneOfThemOpensIt) {
  TestServer server{create_gate_world({{"enabled", "false"}})
                        .add_object("lever", "pull", {3, 9}, {{"opens", "gate_door"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ben.get_client().movement_input_callback = [](Point position) {
    return position.x < 12 * metre ? std::optional{Heading::east} : std::nullopt;
  };

  server.advance_time(3s);
  EXPECT_EQ(ben.get_position().x, 7700);

  ada.use_entity("pull");
  server.advance_time(4s);
  EXPECT_GE(ben.get_position().x, 12 * metre);
  EXPECT_EQ(ben.get_position(),
            server.get_world().bodies[ben.get_connection().get_map_entry().body].position);
}

TEST(Entities, ALockedDoorNeedsItsKey) {
  TestServer server{
      create_gate_world({{"key", "key"}}).add_object("pickup", "spare", {2, 9}, {{"loot", "key"}})};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.use_entity("gate_door"), "refused: It is locked.");
  ada.use_entity("spare");
  EXPECT_EQ(ada.use_entity("gate_door"), "");
  EXPECT_EQ(ada.get_prompt(), "Close gate_door");
}

TEST(Entities, ADoorThatClosesOnAPlayerLetsThemWalkOut) {
  TestServer server{create_gate_world({{"open", "true"}})};
  TestClient ada = server.connect_client("ada");
  ada.run_command("goto 8.5 5");

  ada.press_a();

  EXPECT_FALSE(ada.get_entity_view("gate_door").is_open);
  EXPECT_EQ(ada.run_command("goto 5 5"), "");
}

TEST(InteractiveEntities, APuzzleResetsCompletelyOnceItHasNoPlayers) {
  TestServer server{create_gate_world()
                        .add_area("puzzle", "room", {6, 0}, {14, 20}, {{"reset", "10"}})
                        .add_object("object", "ball", {12, 5}, {{"is", "ball"}})
                        .add_settings("[object.ball]")};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("gate_door");
  ada.use_entity("ball");

  server.advance_time(15s);
  EXPECT_EQ(ada.get_carried_object(), "ball");

  ada.run_command("goto 3 5");
  server.advance_time(6s);
  EXPECT_EQ(ada.get_carried_object(), "");
  EXPECT_EQ(ada.get_entity_view("ball").position, (Point{12'000, 5000}));
  EXPECT_FALSE(ada.get_entity_view("gate_door").is_open);
}

TEST(Entities, AFailedStepLeavesAnEntityUnchanged) {
  TestServer server{create_gate_world().add_npc("mara", {4, 5},
                                                R"({"entry": ["!open gate_door !take coins 1"]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.press_a(), "refused: You do not have enough.");
  EXPECT_FALSE(ada.get_entity_view("gate_door").is_open);
}

TestWorld create_cellar_world() {
  return TestWorld{}
      .add_area("warp", "stairs", {8, 4}, {1, 2}, {{"to", "ladder"}})
      .add_object("object", "ball", {5, 6}, {{"is", "ball"}})
      .add_settings("[object.ball]")
      .select_map("cellar")
      .add_area("warp", "ladder", {2, 2}, {1, 1}, {{"to", "gate"}})
      .add_object("door", "hatch", {9, 9}, {{"to", "field"}});
}

TEST(Warps, APlayerGoesToAnotherMapWithWhatTheyCarryAndStaysThere) {
  TestServer server{create_cellar_world()};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.press_a();

  EXPECT_EQ(ada.run_command("goto stairs"), "");
  server.advance_time(1s);

  EXPECT_EQ(ada.get_map_name(), "cellar");
  EXPECT_EQ(ada.get_position(), (Point{2500, 2500}));
  EXPECT_EQ(ada.get_carried_object(), "ball");
  EXPECT_THAT(ben.get_visible_names(), ElementsAre());
  EXPECT_TRUE(ben.get_entity_view("ball").is_removed);

  server.crash_and_restart();
  EXPECT_EQ(ada.get_map_name(), "cellar");
  EXPECT_EQ(ada.get_prompt(), "Pick up ball");
}

TEST(Warps, ADoorLeadsToTheStartOfAMap) {
  TestServer server{create_cellar_world(), {.latency = 150ms}};
  TestClient ada = server.connect_client("ada");
  ada.run_command("goto stairs");

  EXPECT_EQ(ada.use_entity("hatch"), "");

  EXPECT_EQ(ada.get_map_name(), "field");
  EXPECT_EQ(ada.run_command("goto 3 3"), "");
  EXPECT_EQ(ada.get_position(),
            server.get_world().bodies[ada.get_connection().get_map_entry().body].position);
}

TEST(Triggers, ATriggerRunsItsScriptOnEntryAndItsHookOnExit) {
  TestServer server{create_world_with_yarn("Halt!\n===\ntitle: gone\n---\n<<give coins 1>>")
                        .add_area("trigger", "line", {0, 8}, {20, 2},
                                  {{"script", "mara"}, {"on_leave", "gone"}})};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.run_command("goto 5 15"), "Halt!");
  ada.press_a();
  EXPECT_EQ(ada.run_command("goto 5 15"), "");
  EXPECT_EQ(ada.get_coins(), 1);
}

TEST(Hooks, AHookThatWouldShowALineFailsTheCheck) {
  EXPECT_THAT(create_world_with_yarn("Hello.")
                  .add_object("thing", "bell", {2, 2}, {{"on_focus", "mara"}})
                  .collect_diagnostics(),
              ElementsAre(HasSubstr(R"(error: "mara" runs as a hook, so it cannot show a line)")));
}

}  // namespace
}  // namespace hearsay::test
