#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

constexpr const char* wages_dialog = R"({"entry": ["Your wages. !give coins 5", "Good day."]})";

TEST(Saving, NothingIsSentBeforeItIsCommitted) {
  TestServer server{create_world_with_mara(wages_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  server.get_writer().is_stalled = true;
  ada.get_connection().press_button(client::Button::a);
  server.advance_time(1s);
  EXPECT_EQ(ada.get_coins(), 0);

  server.get_writer().is_stalled = false;
  server.advance_time(50ms);
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(Saving, AStepThatWasNeverCommittedIsOfferedAgainAndPaysOnce) {
  TestServer server{create_world_with_mara(wages_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  server.get_writer().is_stalled = true;
  ada.get_connection().press_button(client::Button::a);
  server.advance_time(100ms);

  server.crash_and_restart();

  EXPECT_EQ(ada.refresh_view(), "Your wages.");
  EXPECT_EQ(ada.press_a(), "Good day.");
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(Saving, MotionContinuesUntilTwoSecondsOfCommitsArePending) {
  TestServer server{create_world_with_mara(wages_dialog)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  server.get_writer().is_stalled = true;
  ada.get_connection().press_button(client::Button::a);
  ben.get_client().movement_input_callback = [](Point /*position*/) { return Heading::south; };
  const Ticks start_tick = server.get_world().now;

  server.advance_time(1s);
  EXPECT_GT(ada.get_connection().get_body_sampler().get_remote_bodies().at(1).pose.position.y,
            7 * metre);

  server.advance_time(4s);
  EXPECT_LE(server.get_world().now - start_tick, 2100ms);
}

TEST(Saving, APositionIsSavedEveryFewSecondsAndAtLogout) {
  TestServer server{TestWorld{}};
  TestClient ada = server.connect_client("ada");

  ada.run_command("goto 10 10");
  const Point position_before_crash = ada.get_position();
  server.advance_time(4s);
  server.crash_and_restart();
  EXPECT_EQ(ada.get_position(), position_before_crash);

  ada.run_command("goto 11 10");
  const Point position_before_logout = ada.get_position();
  server.disconnect_client(ada);
  EXPECT_EQ(server.connect_client("ada").get_position(), position_before_logout);
}

}  // namespace
}  // namespace hearsay::test
