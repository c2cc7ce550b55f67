#include "server/session/interest_manager.h"

#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "client/core/view.h"
#include "protocol/codec/messages.h"
#include "server/sim/initialization.h"
#include "server/sim/step.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using UpdateRange = session::InterestManager::UpdateRange;

// A fixture that simulates players who join, leave, send frequent late heading inputs and collide
// with walls. Each player has a client-side view.
class InterestConsistency : public testing::TestWithParam<std::uint64_t> {
 protected:
  struct Observer {
    session::ViewerState viewer;
    client::View view;
  };

  static constexpr int player_count = 24;

  void simulate_tick() {
    for (int batch = 0; batch < 3; ++batch) {
      const auto account = static_cast<AccountId>(1 + random.generate_below(player_count));
      const Ticks tick =
          world.now - Ticks{random.generate_below(3) == 0 ? random.generate_below(8) : 0};
      const Heading heading = rotate_heading(Heading::east, random.generate_below(heading_count));
      if (!world.players.contains(account)) {
        observers[account] = {};
        apply_input(Join{{account, "player" + std::to_string(std::to_underlying(account))}});
      } else if (random.generate_below(60) == 0) {
        apply_input(Leave{account});
      } else {
        apply_input(PlayerIntent{
            account,
            Walk{tick, random.generate_below(5) == 0 ? std::nullopt : std::optional{heading}}});
      }
    }
    apply_input(Tick{});
  }

  void apply_input(const Input& input) {
    Output out;
    sim::step(world, *content, {&input, 1}, out);
    interest.record_changes(out, world.now);
  }

  void update_view(const Player& player, UpdateRange range) {
    Observer& observer = observers[player.get_account_id()];
    const SnapshotDelta snapshot =
        protocol::decode_snapshot(protocol::encode_snapshot(interest.compute_snapshot(
                                      observer.viewer, player.body, world, content->rules, range)))
            .value();
    move_count += std::ssize(snapshot.motion_deltas);
    positionless_move_count +=
        std::ranges::count(snapshot.motion_deltas, true, &MotionDelta::is_continuation);
    client::apply_snapshot(observer.view, snapshot);
  }

  void expect_accurate_view(const Player& player, Millimetres distance) {
    const client::View& view = observers[player.get_account_id()].view;
    const Point centre = world.bodies[player.body].position;
    for (const auto& [account, other_player] : world.players) {
      const Point expected_position = world.bodies[other_player.body].position;
      if (other_player.body != player.body &&
          is_within_range(centre, expected_position, distance)) {
        const client::RemoteBody& remote_body = view.bodies.at(other_player.body);
        ASSERT_EQ(remote_body.spawn.name, other_player.character.name);
        ASSERT_EQ(remote_body.motion_history.get_motion_at(world.now, world.collision_maps[MapId{}])
                      .start_position,
                  expected_position);
      }
    }
  }

  void expect_no_stale_bodies(const Player& player) {
    for (const auto& [body, remote_body] : observers[player.get_account_id()].view.bodies) {
      ASSERT_FALSE(world.free_body_ids.contains(body));
      ASSERT_TRUE(is_within_range(world.bodies[player.body].position, world.bodies[body].position,
                                  26 * metre));
    }
  }

  void run_simulation(int percent_near) {
    for (int tick = 0; tick < 1500 && !HasFatalFailure(); ++tick) {
      simulate_tick();
      for (const auto& [account, player] : world.players) {
        if (!player.is_due(world.now, session::snapshot_interval)) {
          continue;
        }
        const bool is_near = random.generate_below(100) < percent_near;
        update_view(player, is_near ? UpdateRange::near : UpdateRange::full);
        expect_accurate_view(player, is_near ? 12 * metre : 24 * metre);
        if (!is_near) {
          expect_no_stale_bodies(player);
        }
      }
    }
  }

  std::shared_ptr<const Content> content = TestWorld{48}
                                               .add_object("start", "", {40, 40})
                                               .add_object("start", "", {10, 30})
                                               .add_wall({20, 4}, {1, 30})
                                               .add_wall({26, 24}, {14, 1})
                                               .load_content();
  World world = sim::create_world(*content, {});
  Random random{GetParam()};
  session::InterestManager interest;
  std::map<AccountId, Observer> observers;
  std::int64_t move_count = 0;
  std::int64_t positionless_move_count = 0;
};

TEST_P(InterestConsistency, EachClientHasExactPositionsAlthoughManyMovesOmitThem) {
  run_simulation(0);

  EXPECT_GT(3 * positionless_move_count, move_count);
}

TEST_P(InterestConsistency, ANearUpdateKeepsNearBodiesExactAndAFullUpdateCorrectsTheOthers) {
  run_simulation(66);

  EXPECT_GT(move_count, 10'000);
}

INSTANTIATE_TEST_SUITE_P(Seeds, InterestConsistency, testing::Values(1, 2, 3));

}  // namespace
}  // namespace hearsay::test
