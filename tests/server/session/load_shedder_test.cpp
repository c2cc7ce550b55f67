#include "server/session/load_shedder.h"

#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using Level = session::LoadShedder::Level;

class Overload : public testing::Test {
 protected:
  void record_ticks(Time tick_duration, Ticks duration) {
    for (Ticks tick{}; tick < duration; ++tick) {
      now += Ticks{1};
      server.get_server().get_sessions().record_tick(now - tick_duration, now);
    }
  }

  Level get_level() { return server.get_server().get_sessions().get_load_shedding_level(); }

  TestServer server{create_world_with_mara(R"({"entry": ["A coin. !give coins 1 @entry !end"]})")};
  Time now = 1h;
};

TEST_F(Overload, OneLongStallShedsNoLoad) {
  record_ticks(400ms, Ticks{8});
  record_ticks(1ms, 2s);

  EXPECT_EQ(get_level(), Level::none);
}

TEST_F(Overload, DistantMotionIsShedFirstAndRestoredLast) {
  std::vector<Level> levels;
  for (const auto& [tick_duration, duration] :
       {std::pair{30ms, 1s}, {30ms, 1s}, {1ms, 4s}, {1ms, 1s}, {1ms, 5s}}) {
    record_ticks(tick_duration, duration);
    levels.push_back(get_level());
  }

  EXPECT_THAT(levels,
              testing::ElementsAre(Level::reduce_distant_motion, Level::defer_joins,
                                   Level::defer_joins, Level::reduce_distant_motion, Level::none));
  EXPECT_THAT(server.get_log(), testing::HasSubstr("ticks are on time again"));
}

TEST_F(Overload, AJoinIsDeferredWhileConnectedPlayersContinue) {
  TestClient ada = server.connect_client("ada");
  for (std::size_t player_index = 1; player_index < session::min_players_to_defer_joins;
       ++player_index) {
    server.add_player("player" + std::to_string(player_index));
  }
  server.advance_time(1s);
  record_ticks(30ms, 2s);

  const client::Client& ben = server.add_player("ben").client;
  server.advance_time(1s);
  EXPECT_EQ(ben.get_status_text(), "The server is busy. Reconnecting…");
  EXPECT_THAT(ada.advance_conversation(), testing::ElementsAre("A coin."));
  EXPECT_EQ(ada.get_coins(), 1);

  record_ticks(1ms, 5s);
  server.advance_time(5s);
  EXPECT_EQ(ben.get_state(), client::Client::State::playing);
}

TEST_F(Overload, AWorldThatIsSlowWhenEmptyStillAdmitsPlayers) {
  record_ticks(30ms, 2s);

  server.connect_client("ada");

  EXPECT_THAT(server.get_log(), testing::Not(testing::HasSubstr("busy")));
}

}  // namespace
}  // namespace hearsay::test
