#include "client/core/camera.h"

#include <gmock/gmock.h>

#include "client/core/facing_controller.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

constexpr const char* two_line_dialog = R"({"entry": ["One.", "Two. @entry !end"]})";

// Computes, frame by frame, the viewport and render bodies that a window would draw.
class HeadlessScreen {
 public:
  explicit HeadlessScreen(const TestWorld& world) : server{world} { advance_time(1s); }

  void advance_time(Time duration) {
    for (Time elapsed{}; elapsed < duration; elapsed += runtime::batch_interval) {
      server.advance_one_batch();
      for (const Cue& cue : ada.get_connection().get_replica().drain_cues()) {
        camera_.handle_cue(cue.text, ada.get_connection());
      }
      viewport = camera_.update(ada.get_connection(), {1280, 720}, runtime::batch_interval);
      render_bodies_ =
          facing_controller_.update_render_bodies(ada.get_connection(), runtime::batch_interval);
    }
  }

  [[nodiscard]] std::tuple<double, double, double> get_shot() const {
    return {viewport.x, viewport.y, viewport.pixels_per_metre_x};
  }
  [[nodiscard]] Heading get_mara_heading() const {
    return render_bodies_.front().pose.movement.heading;
  }
  [[nodiscard]] Heading get_ada_heading() const {
    return render_bodies_.back().pose.movement.heading;
  }

  TestServer server;
  TestClient ada = server.connect_client("ada");
  client::Viewport viewport;

 private:
  client::Camera camera_;
  client::FacingController facing_controller_;
  std::vector<client::RenderBody> render_bodies_;
};

TEST(ConversationPresentation, ThePlayerCannotMove) {
  HeadlessScreen screen{create_world_with_mara(two_line_dialog)};
  screen.ada.press_a();

  screen.ada.get_client().movement_input_callback = [](Point /*position*/) {
    return Heading::north;
  };
  screen.advance_time(1s);

  EXPECT_EQ(screen.ada.get_position(), (Point{5000, 5000}));
}

TEST(ConversationPresentation, BothTurnToEachOtherAndOnlyTheNpcTurnsBack) {
  HeadlessScreen screen{create_world_with_mara(two_line_dialog, {{"facing", "east"}})};

  screen.ada.press_a();
  screen.advance_time(200ms);
  EXPECT_NE(screen.get_mara_heading(), Heading::west);
  screen.advance_time(100ms);
  EXPECT_EQ(screen.get_mara_heading(), Heading::west);

  screen.ada.run_command("leave");
  screen.advance_time(300ms);
  EXPECT_EQ(screen.get_mara_heading(), Heading::east);
  EXPECT_EQ(screen.get_ada_heading(), Heading::east);
}

TEST(ConversationPresentation, AThemeCanSlowTheTurnAndTheCamera) {
  HeadlessScreen screen{create_world_with_mara(two_line_dialog, {{"facing", "east"}})
                            .add_settings("theme = { turn_time = 2, blend_in_time = 2 }")};

  screen.ada.press_a();
  screen.advance_time(1s);
  const auto halfway_shot = screen.get_shot();
  EXPECT_NE(screen.get_mara_heading(), Heading::west);
  screen.advance_time(1100ms);

  EXPECT_EQ(screen.get_mara_heading(), Heading::west);
  EXPECT_NE(screen.get_shot(), halfway_shot);
}

TEST(ConversationPresentation, TheCameraBlendsInHoldsOneShotAndReturnsExactly) {
  HeadlessScreen screen{create_world_with_mara(two_line_dialog)};
  const auto initial_shot = screen.get_shot();

  screen.ada.press_a();
  screen.advance_time(550ms);
  const auto partly_blended_shot = screen.get_shot();
  screen.advance_time(75ms);
  const auto conversation_shot = screen.get_shot();
  screen.ada.press_a();
  screen.advance_time(1s);
  EXPECT_NE(partly_blended_shot, conversation_shot);
  EXPECT_EQ(screen.get_shot(), conversation_shot);

  screen.ada.run_command("leave");
  screen.advance_time(450ms);
  EXPECT_NE(screen.get_shot(), initial_shot);
  screen.advance_time(75ms);
  EXPECT_EQ(screen.get_shot(), initial_shot);
}

TEST(ConversationPresentation, AnNpcCanDisableTurningAndTheConversationCamera) {
  HeadlessScreen screen{
      create_world_with_mara(two_line_dialog, {{"faces_player", "false"}, {"camera", "false"}})};
  const auto initial_shot = screen.get_shot();

  screen.ada.press_a();
  screen.advance_time(1s);

  EXPECT_EQ(screen.get_mara_heading(), Heading::south);
  EXPECT_EQ(screen.get_shot(), initial_shot);
}

TEST(ConversationPresentation, AnNpcCanStayTurnedAndFrameItsOwnShot) {
  HeadlessScreen screen{create_world_with_mara(
      two_line_dialog, {{"turns_back", "false"}, {"camera_zoom", "2"}, {"camera_x", "3"}})};
  const double default_scale = screen.viewport.pixels_per_metre_x;

  screen.ada.press_a();
  screen.advance_time(1s);
  EXPECT_DOUBLE_EQ(screen.viewport.pixels_per_metre_x, 2 * default_scale);
  EXPECT_DOUBLE_EQ(screen.viewport.x, 5.5 + 3);

  screen.ada.run_command("leave");
  screen.advance_time(1s);
  EXPECT_EQ(screen.get_mara_heading(), Heading::west);
}

TEST(ConversationPresentation, TheIdleAnimationAndTheHeightsReachTheClient) {
  HeadlessScreen screen{create_world_with_mara(
      two_line_dialog, {{"idle", "hop"}, {"plate_height", "2"}, {"box_height", "3"}})};
  const EntityProperties& settings =
      screen.ada.get_connection().get_entity_index().find_map_entity("mara")->properties;

  EXPECT_EQ(settings.get_string("idle"), "hop");
  EXPECT_EQ(settings.get_number("plate_height"), 2 * metre);
  EXPECT_EQ(settings.get_number("box_height"), 3 * metre);
}

TEST(MapMechanics, ACameraZoneFramesTheViewAndOtherwiseTheCameraFollows) {
  HeadlessScreen screen{TestWorld{60}.add_area("camera", "hall", {10, 10}, {8, 10})};

  screen.ada.run_command("goto 11 11");
  screen.advance_time(1s);
  EXPECT_EQ(screen.get_shot(), std::tuple(14.0, 15.0, 72.0));

  screen.ada.run_command("goto 30 25");
  screen.advance_time(1s);
  EXPECT_NEAR(screen.viewport.x, 30, 0.02);
  EXPECT_NEAR(screen.viewport.y, 25, 0.02);
}

TEST(CameraActions, ActionsZoomInToAnotherNpcAndOut) {
  HeadlessScreen screen{
      create_world_with_mara(R"({"entry": ["A. !zoomin", "B. !zoomto odo", "C. !zoomout", "D."]})")
          .add_object("npc", "odo", {12, 5})};
  const auto advance_dialogue = [&] {
    screen.ada.press_a();
    screen.advance_time(3s);
    return screen.viewport;
  };
  const client::Viewport conversation_viewport = advance_dialogue();

  EXPECT_NEAR(advance_dialogue().pixels_per_metre_x,
              1.25 * conversation_viewport.pixels_per_metre_x, 0.01);
  EXPECT_NEAR(advance_dialogue().x, 12, 0.01);
  const client::Viewport restored_viewport = advance_dialogue();
  EXPECT_NEAR(restored_viewport.pixels_per_metre_x, conversation_viewport.pixels_per_metre_x, 0.01);
  EXPECT_NEAR(restored_viewport.x, conversation_viewport.x, 0.01);
}

TEST(ConversationPresentation, ThePlayerStillTurnsToAnNpcThatDoesNot) {
  HeadlessScreen screen{create_world_with_mara(two_line_dialog, {{"faces_player", "false"}})};
  ASSERT_NE(screen.get_ada_heading(), Heading::east);

  screen.ada.press_a();
  screen.advance_time(1s);

  EXPECT_EQ(screen.get_ada_heading(), Heading::east);
}

TEST(NpcRoutines, AnNpcUsesThePivotsFacingUnlessItLooksAtANearbyPlayer) {
  for (const auto& [routine, facing] :
       {std::pair{"use_point", Heading::west}, {"use_point_intently", Heading::north}}) {
    HeadlessScreen screen{
        create_world_with_mara(two_line_dialog, {{"routine", routine}, {"point", "bench"}})
            .add_object("action_point", "bench", {7, 5}, {{"facing", "north"}})};

    screen.advance_time(3s);

    EXPECT_EQ(screen.get_mara_heading(), facing);
  }
}

}  // namespace
}  // namespace hearsay::test
