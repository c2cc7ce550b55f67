#include <gmock/gmock.h>

#include "tests/harness/simulation.h"

namespace hearsay::test {
namespace {

TEST(PlayerInput, APlayerWalksFourMetresASecond) {
  Simulation simulation{TestWorld{}};

  simulation.walk(Heading::east, 1s);

  EXPECT_EQ(simulation.get_position(), (Point{9000, 5000}));
}

TEST(PlayerInput, ALateHeadingIsAppliedFromItsOwnTick) {
  Simulation simulation{TestWorld{}};
  simulation.apply_intent(Walk{Ticks{0}, Heading::east});
  simulation.advance_time(Ticks{10});

  simulation.apply_intent(Walk{Ticks{4}, Heading::south});

  EXPECT_EQ(simulation.get_position(), (Point{5800, 6200}));
}

TEST(PlayerInput, AHeadingIsBackdatedAtMostHalfASecond) {
  Simulation simulation{TestWorld{}};
  simulation.advance_time(5s);

  simulation.apply_intent(Walk{Ticks{0}, Heading::east});

  EXPECT_EQ(simulation.get_position(), (Point{7000, 5000}));
}

TEST(PlayerInput, AFloodOfHeadingsGainsNoDistance) {
  Simulation simulation{TestWorld{100}};

  for (int tick = 0; tick < 100; ++tick) {
    for (int tick_offset = -10; tick_offset < 10; ++tick_offset) {
      simulation.apply_intent(Walk{simulation.get_time() + Ticks{tick_offset}, Heading::east});
    }
    simulation.advance_time(Ticks{1});
  }

  EXPECT_EQ(simulation.get_position().x, 5000 + (200 * 100));
}

TEST(PlayerInput, AFloodOfConversationsGainsNoDistance) {
  Simulation simulation{
      TestWorld{100}.add_npc("mara", {20, 5}, R"({"entry": ["Hi."]})", {{"range", "32"}})};

  for (int tick = 0; tick < 100; ++tick) {
    for (int round = 0; round < 20; ++round) {
      simulation.apply_intent(Walk{simulation.get_time(), Heading::east});
      simulation.apply_intent(Walk{simulation.get_time() + Ticks{10}, std::nullopt});
      simulation.apply_intent(Press{"mara", "Talk"});
      simulation.apply_intent(EndConversation{});
    }
    simulation.advance_time(Ticks{1});
  }

  // Starting a conversation immediately applies the movement that was already queued.
  EXPECT_LE(simulation.get_position().x, 5000 + (200 * (100 + 10)));
  EXPECT_GT(simulation.get_position().x, 5000);
}

TEST(PlayerInput, AnUnresponsiveClientsPlayerStops) {
  Simulation simulation{TestWorld{}};
  simulation.apply_intent(Walk{Ticks{0}, Heading::east});
  simulation.advance_time(1s);

  simulation.apply_input(ClientUnresponsive{Simulation::account});
  simulation.advance_time(1s);

  EXPECT_EQ(simulation.get_position(), (Point{9000, 5000}));
}

}  // namespace
}  // namespace hearsay::test
