#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/sim/events/event_lists.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

constexpr int npc_count = 10;

TestWorld create_gossip_world() {
  TestWorld world{24};
  world.add_settings("rules.day_length = 60")
      .add_wall({11, 4}, {0.5, 16})
      .add_file("events.toml",
                "event.sang = { public = true, witnesses = 4 }\nevent.stole.witnesses = 4")
      .add_file("reactions.yarn", R"(title: Sang
reacts_to: sang
---
sang {event("player")}
===
title: Stole
reacts_to: stole
---
stole {event("player")}
===)");
  for (int index = 0; index < npc_count; ++index) {
    world.add_object("npc", fmt::format("n{}", index), {7.0 + (index % 4 * 3), 6.0 + index},
                     {{"routine", "wander"}, {"stay", "2"}, {"roam", "6"}});
  }
  return world;
}

// Tracks, independently of the server, which events each NPC could have witnessed or received
// through gossip.
class GossipPropagation : public testing::TestWithParam<std::uint64_t> {
 protected:
  // NPC names, from the witness to the current holder.
  using GossipChain = std::vector<std::string>;
  using EventKey = std::pair<AccountId, std::string>;

  [[nodiscard]] bool can_meet(const Body& first_body, const Body& second_body,
                              Millimetres range) const {
    return is_within_range(first_body.position, second_body.position, range) &&
           server.get_world().collision_maps[first_body.map].can_see(first_body.position,
                                                                     second_body.position);
  }

  void raise_random_event(const std::string& type) {
    const auto& [account, player] =
        *std::next(server.get_world().players.begin(), random.generate_below(2));
    for (BodyId id{}; server.get_world().npcs.has_id(id); id = increment_id(id)) {
      // The range includes a margin for the distance that each body moves in the same tick.
      if (is_within_range(server.get_world().bodies[id].position,
                          server.get_world().bodies[player.body].position, 4300)) {
        possible_chains[{account, type}].insert({server.get_world().npcs[id].name});
      }
    }
    server.submit_input(RaiseEvent{type, account});
  }

  void record_meetings() {
    const World& world = server.get_world();
    for (BodyId first_id{}; world.npcs.has_id(first_id); first_id = increment_id(first_id)) {
      for (BodyId second_id{}; world.npcs.has_id(second_id); second_id = increment_id(second_id)) {
        if (world.bodies[first_id].movement.speed_per_tick == 0 &&
            world.bodies[second_id].movement.speed_per_tick == 0 &&
            (can_meet(world.bodies[first_id], world.bodies[second_id], 3 * metre) ||
             can_meet(world.bodies[second_id], world.bodies[first_id], 3 * metre))) {
          meetings.emplace(world.npcs[first_id].name, world.npcs[second_id].name);
        }
      }
    }
  }

  // Checks that each event known to an NPC has a valid source: the NPC could have witnessed the
  // event, or has just met another NPC that could know the event.
  void check_known_events() {
    for (const NpcState& npc : server.get_world().npcs) {
      const EventListKey list_key{EventListKey::Kind::witnessed, npc.name};
      for (const EventRecord& event_record :
           sim::get_event_list(server.get_world().saved_world.event_lists, list_key)) {
        std::set<GossipChain>& chains = possible_chains[{event_record.id.actor, event_record.type}];
        GossipChain chain = event_record.gossip_route;
        chain.push_back(npc.name);
        if (!event_record.gossip_route.empty() && chains.contains(event_record.gossip_route) &&
            meetings.contains({event_record.gossip_route.back(), npc.name})) {
          chains.insert(chain);
        }
        EXPECT_TRUE(chains.contains(chain)) << testing::PrintToString(chain);
        max_hop_count = std::max(max_hop_count, event_record.gossip_route.size());
      }
    }
  }

  void advance_and_check(Ticks duration) {
    for (Ticks tick{}; tick < duration && !HasFailure(); ++tick) {
      meetings.clear();
      record_meetings();
      server.advance_time(Ticks{1});
      record_meetings();
      check_known_events();
    }
  }

  Random random{GetParam()};
  TestServer server{create_gossip_world()};
  std::array<TestClient, 2> players{server.connect_client("ada"), server.connect_client("ben")};
  std::map<EventKey, std::set<GossipChain>> possible_chains;
  std::set<std::pair<std::string, std::string>> meetings;
  std::size_t max_hop_count = 0;
};

TEST_P(GossipPropagation,
       AnNpcLearnsEventsOnlyThroughMeetingsAndNoPrivateEventReachesAnotherPlayer) {
  players[1].run_command("goto 14 12");
  for (int round = 0; round < 60; ++round) {
    raise_random_event(random.generate_below(2) == 0 ? "sang" : "stole");
    advance_and_check(Ticks{1 + random.generate_below(120)});
    if (random.generate_below(10) == 0) {
      server.crash_and_restart();
    }
  }
  EXPECT_EQ(max_hop_count, max_gossip_hops);

  std::set<std::string> lines_shown_to_ben;
  for (int conversation_index = 0; conversation_index < npc_count * 12; ++conversation_index) {
    std::ranges::move(players[1].converse_with(fmt::format("n{}", conversation_index / 12)),
                      std::inserter(lines_shown_to_ben, lines_shown_to_ben.end()));
  }
  EXPECT_THAT(lines_shown_to_ben, testing::IsSupersetOf({"sang ada", "stole ben"}));
  EXPECT_FALSE(lines_shown_to_ben.contains("stole ada"));
}

INSTANTIATE_TEST_SUITE_P(Seeds, GossipPropagation, testing::Range<std::uint64_t>(1, 5));

}  // namespace
}  // namespace hearsay::test
