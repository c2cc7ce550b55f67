#include "tests/benchmarks/gossip.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <sys/resource.h>

#include "db/sqlite/store.h"
#include "server/sim/initialization.h"
#include "server/sim/step.h"
#include "tests/benchmarks/npcs.h"
#include "tests/benchmarks/timing.h"

namespace hearsay::bench {
namespace {

constexpr int gossip_player_count = 2000;
constexpr int event_type_count = 20;
// The interval between two events raised by the same player.
constexpr Ticks event_interval = 60s;

// The simulation and its database, without a network. Players walk at random across the whole map.
class GossipSimulation {
 public:
  GossipSimulation(const Content& content, bool has_events)
      : content_{content}, has_events_{has_events} {
    for (int number = 1; number <= gossip_player_count; ++number) {
      const Point start_position =
          world_.bodies[static_cast<BodyId>(random_.generate_below(world_.npcs.size()))].position;
      inputs_.emplace_back(Join{
          {static_cast<AccountId>(number), std::to_string(number), {"field", start_position}}});
    }
  }

  // Runs one tick and returns the seconds spent in the simulation. Commit time is excluded, because
  // the server commits on another thread.
  double run_tick() {
    const auto now = world_.now.count();
    for (auto number = 1 + (now % 80); number <= gossip_player_count; number += 80) {
      inputs_.emplace_back(
          std::in_place_type<PlayerIntent>, static_cast<AccountId>(number),
          Walk{world_.now, rotate_heading(Heading::east, random_.generate_below(heading_count))});
    }
    for (auto number = 1 + (now % event_interval.count());
         has_events_ && number <= gossip_player_count; number += event_interval.count()) {
      inputs_.emplace_back(
          RaiseEvent{fmt::format("deed{}", random_.generate_below(event_type_count)),
                     static_cast<AccountId>(number)});
    }
    inputs_.emplace_back(Tick{});

    Output out;
    const double seconds =
        measure_seconds([&] { sim::step(world_, content_, std::exchange(inputs_, {}), out); });
    jobs_.push_back({.changes = std::move(out.changes)});
    if (has_events_ && world_.now % 5s == Ticks{}) {
      store_.commit(jobs_);
    }
    if (world_.now % 5s == Ticks{}) {
      jobs_.clear();
    }
    return seconds;
  }

  [[nodiscard]] double get_database_megabytes() const {
    return static_cast<double>(std::filesystem::file_size(temporary_directory_ / "world.db")) / 1e6;
  }

 private:
  const Content& content_;
  bool has_events_;
  test::TemporaryDirectory temporary_directory_;
  db::Store store_{temporary_directory_ / "world.db", {}, 0};
  World world_ = sim::create_world(content_, {});
  Random random_{1};
  std::vector<Input> inputs_;
  std::vector<db::Job> jobs_;
};

}  // namespace

// A baseline world without gossip simulates the same seven days. The two worlds alternate after
// each simulated second.
Json::Value run_gossip_benchmark(Ticks day_length) {
  test::TestWorld world = make_routine_world(10'000, day_length);
  const auto baseline_content = world.load_content();
  for (int type_index = 0; type_index < event_type_count; ++type_index) {
    world.add_settings(
        fmt::format("event.deed{} = {{ public = true, witnesses = 6 }}", type_index));
  }
  const auto gossip_content = world.load_content();
  GossipSimulation baseline_simulation{*baseline_content, false};
  GossipSimulation gossip_simulation{*gossip_content, true};

  Json::Value metrics;
  for (int day = 1; day <= 7; ++day) {
    std::map<GossipSimulation*, double> seconds;
    for (Ticks time{}; time < day_length; time += 1s) {
      for (GossipSimulation* simulation : {&baseline_simulation, &gossip_simulation}) {
        for (int tick = 0; tick < ticks_per_second; ++tick) {
          seconds[simulation] += simulation->run_tick();
        }
      }
    }

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    metrics["quiet_tick_us"].append(seconds[&baseline_simulation] * 1e6 /
                                    static_cast<double>(day_length.count()));
    metrics["tick_us"].append(seconds[&gossip_simulation] * 1e6 /
                              static_cast<double>(day_length.count()));
    metrics["database_mb"].append(gossip_simulation.get_database_megabytes());
    metrics["peak_memory_mb"].append(static_cast<double>(usage.ru_maxrss) / 1000);
  }
  return metrics;
}

}  // namespace hearsay::bench
