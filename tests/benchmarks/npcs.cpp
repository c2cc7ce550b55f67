#include "tests/benchmarks/npcs.h"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "shared/core/percentile.h"
#include "tests/benchmarks/timing.h"
#include "tests/harness/test_server.h"

namespace hearsay::bench {
namespace {

constexpr int npcs_per_block = 10;
constexpr int block_side = 16;
constexpr int npc_benchmark_player_count = 100;

// The time at which every NPC's sleep period begins in a 120 s day, measured from the world clock's
// start at 08:00.
constexpr Ticks sleep_start_time = 70s;
constexpr const char* day_routine = R"(routine.day.selector = [
  { during = "22:00-06:00", sequence = [{ do = "use_own_point" }, { wait = "ever" }] },
  { subtree = "rotate" }])";

// Adds a block at `corner`: a walled house with a doorway, and NPCs that sleep inside and work
// outside.
void add_block(test::TestWorld& world, int block, test::PointInMetres corner, Random& random) {
  const auto make_point = [&](double x, double y) {
    return test::PointInMetres{corner.x + x, corner.y + y};
  };
  world.add_wall(make_point(4, 4), {8, 0.5})
      .add_wall(make_point(4, 4), {0.5, 6})
      .add_wall(make_point(11.5, 4), {0.5, 6})
      .add_wall(make_point(4, 9.5), {3, 0.5})
      .add_wall(make_point(8.5, 9.5), {3, 0.5});

  for (int index = 0; index < npcs_per_block; ++index) {
    const std::string name = fmt::format("n{}_{}", block, index);
    const auto pick_x_offset = [&] { return 1 + (random.generate_below(140) / 10.0); };
    world
        .add_object("action_point", name + "_bed",
                    make_point(5.5 + (index % 5 * 1.25), index < 5 ? 5.5 : 7.5),
                    {{"action", "sleep"}})
        .add_object("action_point", name + "_north", make_point(pick_x_offset(), 2),
                    {{"action", "work"}})
        .add_object("action_point", name + "_south", make_point(pick_x_offset(), 13),
                    {{"action", "work"}})
        .add_object("npc", name, make_point(pick_x_offset(), 11.5),
                    {{"routine", "day"},
                     {"point", name + "_bed"},
                     {"points", fmt::format("{0}_north {0}_south", name)},
                     {"stay", std::to_string(5 + random.generate_below(30))}});
  }
}

}  // namespace

test::TestWorld make_routine_world(int npc_count, Ticks day_length) {
  const int block_count = npc_count / npcs_per_block;
  const int blocks_per_row = static_cast<int>(std::ceil(std::sqrt(block_count)));
  Random random{1};
  test::TestWorld world{(blocks_per_row * block_side) + 4};
  world.add_settings(fmt::format("rules.day_length = {}", day_length / 1s))
      .add_file("routines.toml", day_routine);
  for (int block = 0; block < block_count; ++block) {
    const auto [row, column] = std::div(block, blocks_per_row);
    add_block(world, block, {4.0 + (column * block_side), 4.0 + (row * block_side)}, random);
  }

  return world;
}

// Runs the complete server and real clients in one process. Only the server's part of each tick is
// timed.
Json::Value run_npc_benchmark(int npc_count) {
  spdlog::set_level(spdlog::level::warn);
  const test::TemporaryDirectory temporary_directory;
  playtest::InProcessServer server{make_routine_world(npc_count, 120s).load_content(),
                                   {},
                                   {.recording_directory = temporary_directory / "recordings"}};
  for (int number = 0; number < npc_benchmark_player_count; ++number) {
    server.add_player(fmt::format("player{}", number)).client.movement_input_callback =
        [&server, number](Point /*position*/) {
          const auto segment_index =
              static_cast<std::uint64_t>((server.get_world().now + Ticks{number}) / 4s);
          return rotate_heading(
              Heading::east,
              Random{compute_stable_hash(std::to_string(number), segment_index)}.generate_below(
                  96) -
                  16);
        };
  }

  std::vector<Time> tick_times((sleep_start_time + 35s).count());
  for (; server.get_world().now < sleep_start_time + 35s; server.run_clients()) {
    const auto tick = static_cast<std::size_t>(server.get_world().now.count());
    const Time start = read_clock();
    server.run_server();
    tick_times[tick] += read_clock() - start;
  }

  const auto night_start = tick_times.begin() + sleep_start_time.count() - 1;
  Json::Value metrics;
  metrics["tick_p50_ms"] = compute_percentile_ms(tick_times, 50);
  metrics["tick_p99_ms"] = compute_percentile_ms(tick_times, 99);
  metrics["tick_max_ms"] = compute_percentile_ms(tick_times, 100);
  metrics["bedtime_tick_ms"] = compute_percentile_ms({night_start, night_start + 3}, 100);
  metrics["night_p99_ms"] = compute_percentile_ms({night_start, tick_times.end()}, 99);
  metrics["asleep"] =
      Json::Int64{std::ranges::count_if(server.get_world().npcs, [&](const NpcState& npc) {
        return npc.task.is_at_point() &&
               server.get_content().entities[*npc.task.claimed_point].action_point->type == "sleep";
      })};
  return metrics;
}

}  // namespace hearsay::bench
