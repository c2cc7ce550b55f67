#include <utility>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

// Returns a world whose NPCs are so close together that the focus changes constantly. Each NPC says
// its own name.
TestWorld create_crowded_world() {
  TestWorld world{12};
  world.add_wall({7, 7}, {1, 3});
  for (int x = 1; x < 12; x += 2) {
    for (int y = 1; y < 12; y += 2) {
      const std::string name = fmt::format("npc{}-{}", x, y);
      world.add_npc(name, {x - 0.5, y - 0.5}, R"({"entry": [")" + name + R"( @entry !end"]})");
    }
  }
  return world;
}

// A bot that walks in random directions and presses button A while moving.
class WalkingBot {
 public:
  WalkingBot(TestClient client, std::uint64_t seed) : client_{client}, random_{seed} {
    client_.get_client().movement_input_callback = [this](Point /*position*/) { return heading_; };
  }

  void update() {
    client::WorldConnection& connection = client_.get_connection();
    if (random_.generate_below(40) == 0) {
      heading_ = rotate_heading(Heading::east, random_.generate_below(heading_count));
    }
    if (connection.get_request_sender().has_pending_requests()) {
      return;
    }

    const client::View& view = connection.get_view();
    if (view.dialogue_view) {
      EXPECT_EQ(view.dialogue_view->text, std::exchange(pressed_target_, ""));
      ++response_count;
      connection.press_button(client::Button::a);
    } else if (view.prompt && random_.generate_below(100) == 0) {
      pressed_target_ = view.prompt->target;
      ++press_count;
      connection.press_button(client::Button::a);
    }
  }

  int press_count = 0;
  int response_count = 0;

 private:
  TestClient client_;
  Random random_;
  Heading heading_ = Heading::east;
  std::string pressed_target_;
};

class BadNetwork : public testing::TestWithParam<std::uint64_t> {};

TEST_P(BadNetwork, APressActsOnlyOnWhatWasOfferedAndWalkingIsNeverSnappedBack) {
  TestServer server{create_crowded_world(),
                    {.latency = 150ms, .loss_percent = 5, .seed = GetParam()}};
  TestClient ada = server.connect_client("ada");
  WalkingBot bot{ada, GetParam()};

  for (const Time end = server.get_network().get_time() + 5min; server.advance_one_batch() < end;) {
    bot.update();
  }

  EXPECT_GT(bot.press_count, 100);
  EXPECT_GT(bot.response_count, bot.press_count * 9 / 10);
  EXPECT_EQ(ada.get_connection().get_movement_controller().get_position_correction_count(), 0);
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);

  ada.get_client().movement_input_callback = nullptr;
  server.advance_time(3s);
  EXPECT_EQ(ada.get_position(),
            server.get_world().bodies[ada.get_connection().get_map_entry().body].position);
}

TEST_P(BadNetwork, AWellBehavedClientWithLongDelaysAndBurstsIsNeverSnappedBackOrDropped) {
  TestServer server{create_crowded_world(), {.latency = 300ms, .seed = GetParam()}};
  TestClient ada = server.connect_client("ada");
  WalkingBot bot{ada, GetParam()};

  for (int batch = 0; batch < 6000; ++batch) {
    if (batch % 200 == 0) {
      server.get_network().stall(400ms);
    }
    server.advance_one_batch();
    bot.update();
  }

  EXPECT_GT(bot.response_count, 10);
  EXPECT_EQ(ada.get_connection().get_movement_controller().get_position_correction_count(), 0);
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);
}

TEST_P(BadNetwork, AStoppedPlayerIsSeenAtTheirFinalPosition) {
  TestServer server{TestWorld{}, {.latency = 150ms, .loss_percent = 30, .seed = GetParam()}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ben.run_command("goto 12 9");
  server.advance_time(20s);

  EXPECT_EQ(ada.get_connection().get_body_sampler().get_remote_bodies().at(0).pose.position,
            ben.get_position());
}

INSTANTIATE_TEST_SUITE_P(Seeds, BadNetwork, testing::Range<std::uint64_t>(1, 9));

TEST(Prediction, AHeadingThatArrivesTooLateIsCorrected) {
  TestServer server{TestWorld{}};
  TestClient ada = server.connect_client("ada");

  server.get_network().stall(1500ms);
  ada.get_client().movement_input_callback = [](Point position) {
    return position.x < 15 * metre ? std::optional{Heading::east} : std::nullopt;
  };
  server.advance_time(6s);

  EXPECT_GT(ada.get_connection().get_movement_controller().get_position_correction_count(), 0);
  EXPECT_EQ(ada.get_position(),
            server.get_world().bodies[ada.get_connection().get_map_entry().body].position);
}

}  // namespace
}  // namespace hearsay::test
