#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TestWorld create_rune_world() {
  return TestWorld{}.add_file("clang.wav", "a sound").add_settings(R"(
      [object.day]
      parts = ["dawn", "dusk"]
      definition = "All of it."
      pick_up_sound = "clang"
      [object.dawn]
      [object.dusk]
      [object.noon])");
}

TEST(PickUpAndPlace, APlayerCarriesOneObjectThatAllCanSee) {
  TestServer server{create_rune_world()
                        .add_object("object", "day", {6, 5}, {{"is", "day"}})
                        .add_object("object", "noon", {12, 5}, {{"is", "noon"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.use_entity("day");
  EXPECT_EQ(ben.get_entity_view("day").carrier, ada.get_connection().get_map_entry().body);

  ada.use_entity("noon");
  EXPECT_EQ(ada.get_carried_object(), "noon");
  EXPECT_EQ(ben.get_entity_view("day").position, ada.get_position());
}

TEST(PickUpAndPlace, ButtonAPlacesTakesOrSwapsAtASlot) {
  TestServer server{create_rune_world()
                        .add_object("slot", "altar", {6, 5}, {{"holds", "day"}})
                        .add_object("object", "noon", {12, 5}, {{"is", "noon"}})};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.get_prompt(), "Take altar");
  ada.press_a();
  EXPECT_EQ(ada.get_prompt(), "Place altar");
  ada.press_a();
  EXPECT_EQ(ada.get_carried_object(), "");

  ada.use_entity("noon");
  ada.run_command("goto altar");
  EXPECT_EQ(ada.get_prompt(), "Swap altar");
  ada.press_a();
  EXPECT_EQ(ada.get_carried_object(), "altar//1");
  EXPECT_EQ(ada.get_entity_view("noon").position, (Point{6000, 5000}));
}

TEST(PickUpAndPlace, FocusPrefersASlotThenAnObjectThenOtherEntitiesAndAllAreHighlighted) {
  TestServer server{create_rune_world()
                        .add_object("slot", "altar", {6.8, 5}, {{"holds", "day"}})
                        .add_object("object", "noon", {6, 5}, {{"is", "noon"}})
                        .add_object("sign", "notice", {5.5, 5})};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.get_focus(), "altar");
  EXPECT_THAT(ada.get_connection().get_view().prompt.value().secondary_targets,
              ElementsAre("noon", "notice"));
}

TEST(PickUpAndPlace, PickingUpAndPuttingDownHaveTheObjectsSoundsOrTheDefaultOnes) {
  TestServer server{create_rune_world().add_object("object", "day", {6, 5}, {{"is", "day"}})};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  ada.run_command("drop");

  EXPECT_THAT(ada.get_connection().get_replica().drain_cues(),
              ElementsAre(Cue{"sound clang", protocol::compute_sha256(to_byte_view("a sound"))},
                          Cue{"sound put_down"}));
}

TEST(ObjectSlots, AFocusedSlotShowsTheDefinitionOfWhatItHolds) {
  TestServer server{create_rune_world().add_object("slot", "altar", {6, 5}, {{"holds", "day"}})};

  EXPECT_EQ(server.connect_client("ada").get_connection().get_view().prompt.value().definition,
            "All of it.");
}

TEST(ObjectSlots, ASlotAcceptsOnlyItsTypesAndItsScriptsReact) {
  TestServer server{
      create_rune_world()
          .add_file("hooks.yarn",
                    "title: filled\n---\n<<give coins 10>>\n===\ntitle: emptied\n---\n<<take "
                    "coins 1>>\n===")
          .add_object("slot", "altar", {5, 12},
                      {{"accepts", "noon"}, {"on_fill", "filled"}, {"on_empty", "emptied"}})
          .add_object("object", "day", {6, 5}, {{"is", "day"}})
          .add_object("object", "noon", {12, 5}, {{"is", "noon"}})};
  TestClient ada = server.connect_client("ada");

  ada.use_entity("day");
  ada.run_command("goto 5 11");
  EXPECT_EQ(ada.get_prompt(), "");

  ada.use_entity("noon");
  ada.use_entity("altar");
  EXPECT_EQ(ada.get_coins(), 10);
  ada.press_a();
  EXPECT_EQ(ada.get_coins(), 9);
}

TEST(ObjectSplitting, SplittingLeavesThePartsThreeMetresAhead) {
  TestServer server{create_rune_world().add_object("object", "day", {6, 5}, {{"is", "day"}})};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  EXPECT_EQ(ada.run_command("split"), "");

  EXPECT_TRUE(ada.get_entity_view("day").is_removed);
  EXPECT_EQ(ada.get_entity_view("day//1").position, (Point{5000, 8000}));
  EXPECT_EQ(ada.get_entity_view("day//2").position, (Point{5000, 8750}));
  ada.use_entity("day//1");
  EXPECT_EQ(ada.run_command("split"), "refused: It does not come apart.");
}

TEST(ObjectSplitting, PartsNeverLandInOrBehindAWall) {
  TestServer server{create_rune_world()
                        .add_object("object", "day", {6, 5}, {{"is", "day"}})
                        .add_wall({0, 7}, {20, 0.5})};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  ada.run_command("split");

  for (const char* part_name : {"day//1", "day//2"}) {
    EXPECT_EQ(ada.get_entity_view(part_name).position.value().y, 6500);
  }
}

class CarriedObjectRelease : public testing::Test {
 protected:
  CarriedObjectRelease() {
    ada.use_entity("shrine");
    ada.run_command("goto 10 10");
    ben.use_entity("day");
    ben.run_command("goto 15 15");
  }

  void expect_both_objects_released() {
    TestClient cy = server.connect_client("cy");
    EXPECT_EQ(cy.get_prompt(), "Take shrine");
    EXPECT_FALSE(cy.get_entity_view("day").carrier);
    EXPECT_TRUE(is_within_range(cy.get_entity_view("day").position.value(), {15'000, 15'000}, 20));
  }

  TestServer server{create_rune_world()
                        .add_object("slot", "shrine", {6, 5}, {{"holds", "noon"}, {"home", "true"}})
                        .add_object("object", "day", {12, 5}, {{"is", "day"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
};

TEST_F(CarriedObjectRelease, ABorrowedObjectReturnsToItsSlotWhenItsCarrierPicksUpAnother) {
  ben.run_command("drop");
  ada.use_entity("day");

  EXPECT_EQ(server.connect_client("cy").get_prompt(), "Take shrine");
}

TEST_F(CarriedObjectRelease, ADisconnectReturnsABorrowedObjectAndDropsAnyOther) {
  server.disconnect_client(ada);
  server.disconnect_client(ben);

  expect_both_objects_released();
}

TEST_F(CarriedObjectRelease, ObjectsAreReleasedAfterTwoIdleMinutes) {
  server.advance_time(110s);
  EXPECT_EQ(ada.get_carried_object(), "shrine//1");
  server.advance_time(11s);

  expect_both_objects_released();
}

TEST_F(CarriedObjectRelease, ObjectsAreReleasedAfterAServerCrash) {
  server.advance_time(5s);
  server.crash_and_restart();

  expect_both_objects_released();
}

TEST_F(CarriedObjectRelease, ExactlyOneOfTwoPickUpsInOneTickSucceeds) {
  ada.run_command("drop");
  ben.run_command("drop");
  ada.run_command("goto day");

  ada.get_connection().press_button(client::Button::a);
  ben.get_connection().press_button(client::Button::a);
  server.advance_time(100ms);

  EXPECT_EQ(ada.get_carried_object() + ben.get_carried_object(), "day");
}

TEST(MapMechanics, AHazardMakesAPlayerFlashAndTouchingItAgainDoesNotRestartThat) {
  TestServer server{TestWorld{}.add_area("hazard", "spikes", {6, 4}, {1, 2})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  const auto get_flash_end = [&] {
    return server.get_world()
        .bodies[ada.get_connection().get_map_entry().body]
        .status.flash_end_tick;
  };

  ada.run_command("goto 6.5 5");
  const Ticks first_end = get_flash_end();
  server.advance_time(1s);
  EXPECT_TRUE(ben.get_connection().get_body_sampler().get_remote_bodies().at(0).is_flashing);
  EXPECT_EQ(get_flash_end(), first_end);

  server.advance_time(1s);
  EXPECT_EQ(get_flash_end(), first_end + 2s);
}

TEST(MapMechanics, ResettingAMapRestoresItsSplitObjects) {
  TestServer server{create_rune_world().add_object("object", "day", {6, 5}, {{"is", "day"}})};
  TestClient ada = server.connect_client("ada");
  for (const char* command : {"press a", "split", "goto day//2", "press a"}) {
    EXPECT_EQ(ada.run_command(command), "");
  }

  server.submit_input(ResetMap{"field"});

  EXPECT_EQ(ada.get_carried_object(), "");
  EXPECT_TRUE(ada.get_entity_view("day//1").is_removed);
  EXPECT_EQ(ada.get_entity_view("day").position, (Point{6000, 5000}));
}

TEST(Objects, AnObjectWhoseSlotIsRemovedIsDroppedAtThatPosition) {
  const TestWorld world_without_slot =
      create_rune_world().add_object("object", "day", {6, 5}, {{"is", "day"}});
  TestServer server{TestWorld{world_without_slot}.add_object("slot", "altar", {12, 5})};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("day");
  ada.use_entity("altar");

  server.reload(world_without_slot);

  EXPECT_EQ(ada.get_prompt(), "Pick up day");
}

TEST(Objects, ATypeThatContainsItselfFailsTheCheck) {
  EXPECT_THAT(TestWorld{}.add_settings("[object.egg]\nparts = [\"egg\"]").collect_diagnostics(),
              Contains(HasSubstr("check whether it contains itself")));
}

TEST(PickUpAndPlace, AWorldCanReplaceTheDefaultSoundsAndAnObjectHasItsOwnForPuttingDown) {
  TestServer server{TestWorld{}
                        .add_file("pick_up.wav", "up")
                        .add_file("thud.wav", "down")
                        .add_settings("object.ball.put_down_sound = \"thud\"")
                        .add_object("object", "ball", {6, 5}, {{"is", "ball"}})};
  TestClient ada = server.connect_client("ada");

  ada.run_commands({"press a", "drop"});

  EXPECT_THAT(ada.get_connection().get_replica().drain_cues(),
              ElementsAre(Cue{"sound pick_up", protocol::compute_sha256(to_byte_view("up"))},
                          Cue{"sound thud", protocol::compute_sha256(to_byte_view("down"))}));
}

}  // namespace
}  // namespace hearsay::test
