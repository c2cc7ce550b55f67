#include "tests/benchmarks/quests.h"

#include <fmt/format.h>

#include "tests/benchmarks/timing.h"
#include "tests/harness/simulation.h"

namespace hearsay::bench {
namespace {

// The number of samples per world. CPU speed drifts, so the two worlds are measured alternately in
// many short samples.
constexpr int sample_count = 201;
constexpr int rounds_per_sample = 250;

// Returns a world with `quest_count` quests and `item_count` items. Every quest has a talk
// objective for the same NPC, which has a shop and offers only the first quest.
test::TestWorld make_quest_world(int quest_count, int item_count) {
  std::string toml = R"(shop.stall.sells = [{ item = "item0", price = 0 }]
      shop.stall.buys = [{ item = "item0", price = 0 }]
)";
  for (int item_index = 0; item_index < item_count; ++item_index) {
    toml += fmt::format("[item.item{}]\n", item_index);
  }
  for (int quest_index = 0; quest_index < quest_count; ++quest_index) {
    toml += fmt::format(R"([quest.quest{}]
        repeatable = true
        stage = [{{ objectives = [{{ talk = "mara" }}, {{ collect = "item{}" }}] }}]
)",
                        quest_index, quest_index % item_count);
  }
  return test::TestWorld{}
      .add_object("npc", "mara", {6, 5}, {{"quest", "quest0"}, {"shop", "stall"}})
      .add_file("tables.toml", toml);
}

// Returns the mean time per intent over `rounds_per_sample` rounds. Each round accepts the quest,
// buys the required item and turns the quest in.
double measure_microseconds_per_press(test::Simulation& simulation) {
  const Player& player = simulation.get_player();
  int press_count = 0;
  const auto send_intent = [&](const Intent& intent) {
    if (const std::string rejection_reason = simulation.apply_intent(intent);
        !rejection_reason.empty()) {
      throw std::runtime_error{rejection_reason};
    }
    ++press_count;
  };

  const double seconds = measure_seconds([&] {
    for (int round = 0; round < rounds_per_sample; ++round) {
      send_intent(Press{"mara", "Talk"});
      send_intent(PanelAction{player.displayed_panel_count, "Accept"});
      send_intent(PanelAction{player.displayed_panel_count, "Buy", "item0"});
      send_intent(EndConversation{});
      send_intent(Press{"mara", "Talk"});
      send_intent(DismissBanner{player.banner_count});
      send_intent(EndConversation{});
    }
  });
  return seconds * 1e6 / press_count;
}

}  // namespace

Json::Value run_quest_benchmark() {
  const test::TestWorld large_world = make_quest_world(2000, 10'000);
  const test::TemporaryDirectory temporary_directory;
  large_world.write_to_directory(temporary_directory / "world");

  std::array simulations{test::Simulation{make_quest_world(10, 10)}, test::Simulation{large_world}};
  std::array<std::vector<double>, 2> times;
  for (int sample_index = 0; sample_index < 2 * sample_count; ++sample_index) {
    times[sample_index % 2].push_back(
        measure_microseconds_per_press(simulations[sample_index % 2]));
  }
  std::ranges::for_each(times, std::ranges::sort);

  Json::Value metrics;
  metrics["small_press_us"] = times[0][sample_count / 2];
  metrics["large_press_us"] = times[1][sample_count / 2];
  metrics["check_s"] = measure_command_seconds({"check", temporary_directory / "world"});
  return metrics;
}

}  // namespace hearsay::bench
