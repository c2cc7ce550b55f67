#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "client/play/report.h"
#include "protocol/transport/enet/enet_transport.h"
#include "shared/core/cli_main.h"
#include "tests/benchmarks/check.h"
#include "tests/benchmarks/flood.h"
#include "tests/benchmarks/gossip.h"
#include "tests/benchmarks/map.h"
#include "tests/benchmarks/memory.h"
#include "tests/benchmarks/npcs.h"
#include "tests/benchmarks/quests.h"
#include "tests/benchmarks/replay.h"
#include "tests/benchmarks/script.h"
#include "tests/benchmarks/soak.h"
#include "tests/benchmarks/town.h"
#include "tests/benchmarks/window/frame.h"

namespace hearsay::bench {
namespace {

using std::chrono::seconds;

struct BenchmarkOption {
  const char* name;
  const char* summary;
  int value;
  int min_value;
  int max_value;
};

// The options of a benchmark with their parsed values, in declaration order.
using OptionValues = const std::vector<BenchmarkOption>&;

struct Benchmark {
  const char* name;
  const char* summary;
  std::vector<BenchmarkOption> options;
  Json::Value (*run)(OptionValues);
};

BenchmarkOption make_players_option(int default_value) {
  return {"--players", "The number of players", default_value, 1, protocol::max_supported_players};
}

BenchmarkOption make_seconds_option(int max_value) {
  return {"--seconds", "How long to measure for", 10, 1, max_value};
}

std::vector<Benchmark> list_benchmarks() {
  return {
      {"town",
       "Players wander and talk among 1,000 NPCs",
       {make_players_option(500), make_seconds_option(60)},
       [](OptionValues options) {
         return run_town_benchmark(options[0].value, seconds{options[1].value});
       }},
      {"crowd",
       "Players wander, talk and shop round one NPC",
       {make_players_option(1000), make_seconds_option(60)},
       [](OptionValues options) {
         return run_crowd_benchmark(options[0].value, seconds{options[1].value});
       }},
      {"rush",
       "Players all join at once",
       {make_players_option(2000)},
       [](OptionValues options) { return run_mass_join_benchmark(options[0].value); }},
      {"overload",
       "Other threads saturate the server's core, and it then recovers",
       {make_players_option(2000)},
       [](OptionValues options) { return run_overload_benchmark(options[0].value); }},
      {"memory",
       "Players who have finished the sample town come back",
       {make_players_option(500)},
       [](OptionValues options) { return run_memory_benchmark(options[0].value); }},
      {"siege",
       "Well-behaved bots play while the server is flooded",
       {make_seconds_option(600)},
       [](OptionValues options) { return run_flood_benchmark(seconds{options[0].value}); }},
      {"soak",
       "Bots come and go, with reloads and backups",
       {make_players_option(500), make_seconds_option(7200)},
       [](OptionValues options) {
         return run_soak_benchmark(options[0].value, seconds{options[1].value});
       }},
      {"check",
       "Authoring and admin command times for a large world",
       {{"--lines", "Lines of dialogue, and saved players", 100'000, 100, 10'000'000}},
       [](OptionValues options) { return run_check_benchmark(options[0].value); }},
      {"map",
       "Load a large map, and tick on it and on a small one",
       {{"--side", "In tiles", 1000, 100, 2000}},
       [](OptionValues options) { return run_map_benchmark(options[0].value); }},
      {"npcs",
       "A day of NPCs on routines among walls",
       {{"--npcs", "The number of NPCs", 10'000, 100, 50'000}},
       [](OptionValues options) { return run_npc_benchmark(options[0].value); }},
      {"gossip",
       "A week of 2,000 players' events among 10,000 NPCs",
       {{"--day", "Seconds in a day", 1440, 60, 1440}},
       [](OptionValues options) { return run_gossip_benchmark(seconds{options[0].value}); }},
      {"replay",
       "Replay an hour of eight players in the sample town",
       {},
       [](OptionValues /*options*/) { return run_replay_benchmark(); }},
      {"script",
       "Lines of script a second",
       {},
       [](OptionValues /*options*/) { return run_script_benchmark(); }},
      {"quests",
       "A press in a world of many quests, and in one of few",
       {},
       [](OptionValues /*options*/) { return run_quest_benchmark(); }},
#ifdef HEARSAY_HAS_WINDOW
      {"frame",
       "Draw 200 players in the sample town, with no graphics card",
       {},
       [](OptionValues /*options*/) { return run_frame_benchmark(); }},
#endif
  };
}

std::function<int()> define_commands(CLI::App& app) {
  const auto benchmarks = std::make_shared<std::vector<Benchmark>>(list_benchmarks());
  app.require_subcommand(1);
  for (Benchmark& benchmark : *benchmarks) {
    CLI::App& command = *app.add_subcommand(benchmark.name, benchmark.summary);
    for (auto& [name, summary, value, min_value, max_value] : benchmark.options) {
      command.add_option(name, value, summary)
          ->capture_default_str()
          ->check(CLI::Range(min_value, max_value));
    }
  }

  return [&app, benchmarks] {
    const Benchmark& selected_benchmark = *std::ranges::find(
        *benchmarks, app.get_subcommands().front()->get_name(), &Benchmark::name);
    fmt::print("{}", play::to_json_line(selected_benchmark.run(selected_benchmark.options)));
    return 0;
  };
}

}  // namespace
}  // namespace hearsay::bench

int main(int argc, char** argv) {
  return hearsay::run_program("hearsay-bench", "Measures Hearsay.", argc, argv,
                              hearsay::bench::define_commands);
}
