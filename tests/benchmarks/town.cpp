#include "tests/benchmarks/town.h"

#include <thread>
#include <vector>

#include "shared/core/clock.h"
#include "shared/core/random.h"
#include "tests/benchmarks/load.h"

namespace hearsay::bench {
namespace {

constexpr int town_side_metres = 512;
constexpr int town_npc_count = 1000;
constexpr int town_start_count = 8000;
// The side length of the market map, whose corners are 20 m from its centre.
constexpr int market_side_metres = 28;

test::TestWorld make_town_world() {
  Random random{1};
  const auto pick_random_point = [&] {
    const auto pick_coordinate = [&] { return 1.0 + random.generate_below(town_side_metres - 2); };
    return test::PointInMetres{pick_coordinate(), pick_coordinate()};
  };

  test::TestWorld town{town_side_metres};
  town.add_file("greeting.dialog.json", R"({"entry": [
    "Good morning, traveller. The baker by the fountain has been asking after you since the market opened @entry !end"
  ]})");
  for (int start_index = 0; start_index < town_start_count; ++start_index) {
    town.add_object("start", "", pick_random_point());
  }

  // With this range, a player almost always has an NPC to talk to.
  const test::Properties npc_properties{{"dialogue", "greeting"}, {"range", "20"},
                                        {"routine", "wander"},    {"stroll", "4"},
                                        {"stay", "16"},           {"roam", "512"}};
  for (int npc_index = 0; npc_index < town_npc_count; ++npc_index) {
    town.add_object("npc", "npc" + std::to_string(npc_index), pick_random_point(), npc_properties);
  }
  return town;
}

test::TestWorld make_market_world() {
  test::TestWorld market{market_side_metres};
  for (int x = 1; x < market_side_metres; ++x) {
    for (int y = 1; y < market_side_metres; ++y) {
      market.add_object("start", "", {x + 0.5, y + 0.5});
    }
  }
  return market
      .add_file("market.toml", R"(item.bread = {}
          shop.stall = { sells = [{ item = "bread", price = 1 }] })")
      .add_npc("baker", {market_side_metres / 2.0, market_side_metres / 2.0}, R"({"entry": [
          "Good morning, traveller. Here is a coin for your trouble, and there is bread to spend it on today !give coins 1 @entry !end"
        ]})",
               {{"shop", "stall"}, {"range", "20"}});
}

// Returns threads that spin on the server's core until they are destroyed.
std::vector<std::jthread> saturate_server_core() {
  std::vector<std::jthread> busy_threads(8);
  for (std::jthread& busy_thread : busy_threads) {
    busy_thread = std::jthread{[](const std::stop_token& token) {
      pin_to_server_core();
      while (!token.stop_requested()) {
      }
    }};
  }
  return busy_threads;
}

}  // namespace

Json::Value run_town_benchmark(int player_count, Time window) {
  return run_load_benchmark(make_town_world(), player_count, window);
}

Json::Value run_crowd_benchmark(int player_count, Time window) {
  return run_load_benchmark(make_market_world(), player_count, window);
}

Json::Value run_mass_join_benchmark(int player_count) {
  const BenchmarkServer benchmark_server{make_town_world(), player_count};
  bot::LoadGenerator load_generator{benchmark_server.get_address(),
                                    {.bot_count = player_count, .joins_per_round = player_count}};

  Json::Value metrics;
  metrics["tick_p99_ms"] =
      benchmark_server.get_status(load_generator.get_join_duration())["tick_p99_ms"];
  metrics["joining_s"] = std::chrono::duration<double>{load_generator.get_join_duration()}.count();
  metrics["dropped"] = load_generator.run(1s)["dropped"];
  return metrics;
}

Json::Value run_overload_benchmark(int player_count) {
  BenchmarkServer benchmark_server{make_town_world(), player_count};
  bot::LoadGenerator load_generator{benchmark_server.get_address(), {player_count}};

  Json::Value metrics;
  metrics["before"] = benchmark_server.measure_load(load_generator, 5s);
  {
    const auto busy_threads = saturate_server_core();
    metrics["during"] = benchmark_server.measure_load(load_generator, 15s);
  }
  const Time overload_end_time = read_clock();
  while (benchmark_server.measure_load(load_generator, 1s)["strain"] != 0 &&
         read_clock() - overload_end_time < 1min) {
  }
  metrics["recovery_s"] = std::chrono::duration<double>{read_clock() - overload_end_time}.count();
  metrics["after"] = benchmark_server.measure_load(load_generator, 5s);
  return metrics;
}

}  // namespace hearsay::bench
