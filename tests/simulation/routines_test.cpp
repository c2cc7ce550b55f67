#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/recording/replay/replay.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

constexpr int villager_count = 6;

// Returns a world with a cellar, two yards connected by a gate and a door, and few unoccupied
// action points. `offset` shifts one wall and the action points.
TestWorld create_two_yard_world(double offset) {
  const std::string points = "p0 p1 p2 p3 p4 p5 p6 pony cot";
  TestWorld world{24};
  world.add_wall({11, 0}, {1, 4})
      .add_wall({11, 6}, {1, 12})
      .add_wall({11, 20}, {1, 4})
      .add_wall({4 + offset, 9}, {4, 1})
      .add_area("door", "portcullis", {11, 4}, {1, 2}, {{"enabled", "false"}, {"open", "true"}})
      .add_area("door", "wicket", {11, 18}, {1, 2})
      .add_object("lever", "lever", {9, 2}, {{"opens", "portcullis"}, {"shared", "true"}})
      .add_area("warp", "stairs", {21, 0}, {2, 2}, {{"to", "landing"}})
      .add_object("marker", "top", {20, 4})
      .add_object("npc", "pony", {3, 20},
                  {{"mount", "true"}, {"routine", "patrol"}, {"points", "top gate"}, {"stay", "3"}})
      .add_object("npc", "wolf", {20, 20},
                  {{"hostile", "true"},
                   {"attack", "1"},
                   {"reset", "5"},
                   {"routine", "rotate"},
                   {"points", "p5 p6"},
                   {"stay", "2"}});
  for (int index = 0; index < 7; ++index) {
    world.add_object("action_point", fmt::format("p{}", index),
                     {1.5 + (index * 3.5) - offset, 13 + (offset * index)});
  }
  for (int index = 0; index < villager_count; ++index) {
    world.add_npc(fmt::format("v{}", index), {2.0 + index, 7},
                  R"({"entry": ["Hello.", "Goodbye."]})",
                  {{"routine", "rotate"}, {"points", points}, {"stay", "2"}});
  }
  return world.select_map("cellar")
      .add_object("marker", "landing", {5, 5})
      .add_object("action_point", "cot", {8, 5})
      .add_area("warp", "ladder", {0, 0}, {2, 2}, {{"to", "top"}});
}

class RoutineStress : public testing::TestWithParam<std::uint64_t> {
 protected:
  void perform_random_action() {
    const int roll = random.generate_below(20);
    if (roll == 0) {
      server.crash_and_restart();
    } else if (roll < 3) {
      server.reload(create_two_yard_world(0.25 * random.generate_below(2)));
    } else if (roll < 8) {
      ada.use_entity("lever");
    } else if (roll < 11) {
      ada.run_command("goto wolf");
      ada.run_command("attack");
    } else {
      ada.use_entity(fmt::format("v{}", random.generate_below(villager_count)));
    }
    advance_and_check(Ticks{random.generate_below(100)});
    ada.run_command("leave");
  }

  void advance_and_check(Ticks duration) {
    for (Ticks tick{}; tick < duration && !HasFailure(); ++tick) {
      server.advance_time(Ticks{1});
      check_npcs(server.get_world());
    }
  }

  void check_npcs(const World& world) {
    IdVector<EntityId, std::optional<BodyId>> claims = world.action_point_claims;
    for (BodyId id{}; world.npcs.has_id(id); id = increment_id(id)) {
      const NpcState& npc = world.npcs[id];
      const Body& body = world.bodies[id];
      if (npc.task.claimed_point) {
        EXPECT_EQ(std::exchange(claims[*npc.task.claimed_point], std::nullopt), id) << npc.name;
      }
      if (npc.task.is_at_point()) {
        // The position is not checked, because a pivot may be inside a wall.
        points_by_npc[npc.name].insert(npc.task.claimed_point.value());
      } else {
        EXPECT_TRUE(world.npc_collision_maps[body.map].can_fit_body(body.position)) << npc.name;
      }
    }
    EXPECT_THAT(claims, testing::Each(std::nullopt));
  }

  Random random{GetParam()};
  TestServer server{create_two_yard_world(0)};
  TestClient ada = server.connect_client("ada");
  std::map<std::string, std::set<EntityId>> points_by_npc;
};

TEST_P(RoutineStress, NoPointHasTwoUsersOrALostClaimAndNoNpcIsInAWallOrStuck) {
  for (int action_index = 0; action_index < 60; ++action_index) {
    perform_random_action();
  }

  server.disconnect_client(ada);
  points_by_npc.clear();
  advance_and_check(150s);

  for (int index = 0; index < villager_count; ++index) {
    EXPECT_GE(points_by_npc[fmt::format("v{}", index)].size(), 2) << index;
  }
  EXPECT_FALSE(points_by_npc["wolf"].empty());
}

INSTANTIATE_TEST_SUITE_P(Seeds, RoutineStress, testing::Range<std::uint64_t>(1, 5));

TEST(Checkpoints, CheckpointsDuringWalksSearchesAndAnimationsReplayExactly) {
  const TemporaryDirectory temporary_directory;
  TestWorld crowded_world = create_two_yard_world(0);

  // These NPCs search for a path to an unreachable marker, which delays the other NPCs' searches.
  crowded_world.select_map("field")
      .add_wall({14, 4}, {5, 5})
      .add_object("marker", "rock", {16.5, 6.5});
  for (int index = 0; index < 100; ++index) {
    crowded_world.add_object("npc", fmt::format("w{}", index), {2, 12},
                             {{"routine", "patrol"}, {"points", "rock"}});
  }
  const auto content = crowded_world.load_content();
  TestServer server{content,
                    {},
                    {.recording_directory = temporary_directory / "recordings",
                     .retention = {.max_file_duration = Ticks{3}}}};
  server.advance_time(12s);
  server.stop_server();

  std::set<std::string> checkpoint_activities;
  for (const auto& file : list_files(temporary_directory / "recordings", ".rec")) {
    bool is_checkpoint = true;
    const auto record_activities = [&](World& world, const Content& step_content, auto inputs,
                                       Output& out) {
      for (BodyId id{}; is_checkpoint && world.npcs.has_id(id); id = increment_id(id)) {
        checkpoint_activities.insert(sim::inspect_npc(world, step_content, id).activity);
      }
      is_checkpoint = false;
      sim::step(world, step_content, inputs, out);
    };
    recording::Reader reader{file};
    EXPECT_EQ(recording::replay_recording(reader, *content, {record_activities}).mismatch,
              std::nullopt)
        << file;
  }

  EXPECT_THAT(
      checkpoint_activities,
      testing::IsSupersetOf({"reaching", "walking, and waiting for a path", "using", "leaving"}));
}

}  // namespace
}  // namespace hearsay::test
