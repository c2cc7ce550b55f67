#include <algorithm>
#include <cstdlib>
#include <ranges>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/fault_injection.h"
#include "tests/harness/seed_range.h"

namespace hearsay::test {
namespace {

constexpr int shard_count = 4;

class Invariants : public testing::TestWithParam<int> {};

TEST_P(Invariants, HoldUnderEveryKindOfFault) {
  const auto [first_seed, last_seed] = get_seed_range();
  for (int seed = first_seed + GetParam(); seed <= last_seed; seed += shard_count) {
    ASSERT_THAT(run_fault_injection(seed).violations, testing::IsEmpty())
        << "To repeat it: HEARSAY_SEEDS=" << seed << " tests/run -R Invariants";
  }
}

INSTANTIATE_TEST_SUITE_P(Shards, Invariants, testing::Range(0, shard_count));

TEST(FaultInjection, CoversEveryKindOfFaultAndIsReproducibleFromItsSeed) {
  SortedMap<std::string, int> totals;
  for (int seed = 1; seed <= 8; ++seed) {
    for (const auto& [event_name, count] : run_fault_injection(seed).event_counts) {
      totals[event_name] += count;
    }
  }

  for (const char* event_name :
       {"crash", "failed commit", "slow commit", "reload", "disconnect", "burst", "talk", "deal"}) {
    EXPECT_GT(totals[event_name], 0) << event_name;
  }
  EXPECT_EQ(run_fault_injection(3).event_counts, run_fault_injection(3).event_counts);
}

// Returns whether any seed reports a fault that starts with `fault_prefix` when `buggy_step` is the
// step function. Each seed runs its own copy of `buggy_step`.
bool is_detected(const auto& buggy_step, std::string_view fault_prefix) {
  return std::ranges::any_of(std::views::iota(1, 100), [&](int seed) {
    return std::ranges::any_of(
        run_fault_injection(seed, buggy_step).violations,
        [&](const std::string& fault) { return fault.starts_with(fault_prefix); });
  });
}

TEST(InjectedBugs, APressThatActsOnTheCurrentFocusIsDetected) {
  const auto buggy_step = [](World& world, const Content& content, std::span<const Input> inputs,
                             Output& out) {
    std::vector<Input> changed_inputs(inputs.begin(), inputs.end());
    for (Input& input : changed_inputs) {
      auto* player_intent = std::get_if<PlayerIntent>(&input);
      auto* press = player_intent != nullptr && world.players.contains(player_intent->account)
                        ? std::get_if<Press>(&player_intent->intent)
                        : nullptr;
      if (const auto offer =
              press != nullptr
                  ? world.players.at(player_intent->account).prompt.displayed_interaction
                  : std::nullopt) {
        press->target = content.entities[offer->entity].name;
      }
    }
    sim::step(world, content, changed_inputs, out);
  };

  EXPECT_TRUE(is_detected(buggy_step, "wrong press"));
}

// The injected step function defers each batch's changes to the next batch, so the batch's output
// is sent before those changes are committed.
TEST(InjectedBugs, SendingBeforeTheCommitIsDetected) {
  const auto buggy_step = [deferred_changes = std::vector<RecordChange>{}](
                              World& world, const Content& content, std::span<const Input> inputs,
                              Output& out) mutable {
    sim::step(world, content, inputs, out);
    std::swap(deferred_changes, out.changes);
  };

  EXPECT_TRUE(is_detected(buggy_step, "lost"));
}

TEST(InjectedBugs, SavingAStepButNotItsVariablesIsDetected) {
  const auto buggy_step = [](World& world, const Content& content, std::span<const Input> inputs,
                             Output& out) {
    sim::step(world, content, inputs, out);
    std::erase_if(out.changes, [](const RecordChange& change) {
      return std::holds_alternative<TableRow<Variables>>(change.row);
    });
  };

  EXPECT_TRUE(is_detected(buggy_step, "doubled"));
}

TEST(InjectedBugs, AnUnrecordedRandomDrawIsDetected) {
  const auto buggy_step = [](World& world, const Content& content, std::span<const Input> inputs,
                             Output& out) {
    sim::step(world, content, inputs, out);
    world.npcs.front().random.generate_bits();
  };

  EXPECT_TRUE(is_detected(buggy_step, "no exact replay"));
}

}  // namespace
}  // namespace hearsay::test
