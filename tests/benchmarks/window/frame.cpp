#include "tests/benchmarks/window/frame.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "client/sdl/app/application.h"
#include "server/model/calendar.h"
#include "server/playtest/in_process_server.h"
#include "shared/core/percentile.h"
#include "tests/benchmarks/timing.h"
#include "tests/harness/directories.h"

namespace hearsay::bench {
namespace {

constexpr int crowd_size = 200;
constexpr int measured_frame_count = 600;

// Adds `crowd_size` players who walk between random points within the observer's viewport.
void add_crowd(playtest::InProcessServer& server) {
  for (int index = 0; index < crowd_size; ++index) {
    server.add_player(fmt::format("Player {}", index)).client.movement_input_callback =
        [random = Random{compute_stable_hash(std::to_string(index))},
         goal = std::optional<Point>{}](Point position) mutable {
          if (!goal || is_within_range(position, *goal, metre) || random.generate_below(100) == 0) {
            const Millimetres x = (10 * metre) + random.generate_below(20 * metre);
            goal = {x, (13 * metre) + random.generate_below(11 * metre)};
          }
          return compute_heading(position, *goal);
        };
  }
}

void measure_frames(playtest::InProcessServer& server, sdl::Application& application,
                    const std::string& name, Json::Value& metrics) {
  std::vector<Time> times;
  for (int frame = -measured_frame_count; frame < measured_frame_count; ++frame) {
    const Time now = server.advance_one_batch();
    const Time start = read_clock();
    application.run_frame(now);
    if (frame >= 0) {
      times.push_back(read_clock() - start);
    }
  }

  metrics[name + "_bodies"] =
      Json::UInt64{application.get_connection()->get_body_sampler().get_remote_bodies().size()};
  metrics[name + "_median_ms"] = compute_percentile_ms(times, 50);
  metrics[name + "_p99_ms"] = compute_percentile_ms(times, 99);
}

}  // namespace

Json::Value run_frame_benchmark() {
  spdlog::set_level(spdlog::level::warn);
  SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  const auto town = test::load_world_directory(test::get_source_directory() / "server/worlds/town");
  const auto get_weather = [&](std::uint64_t seed, int day) {
    return compute_weather(town->calendar, seed, day);
  };
  std::uint64_t seed = 0;
  while (get_weather(seed, 1) != "sun" || get_weather(seed, 2) != "rain") {
    ++seed;
  }

  playtest::InProcessServer server{town, {.seed = seed}};
  add_crowd(server);
  client::Profile profile;
  sdl::Canvas canvas{{1280, 720}};
  sdl::Application application{canvas, profile, [&](const std::string& /*address*/) {
                                 return protocol::ClientEndpoint{
                                     server.get_network().open_client(), {}, true};
                               }};
  application.join("Watcher", "");

  Json::Value metrics;
  measure_frames(server, application, "sunny_day", metrics);
  server.skip_time(town->rules.day_length * 3 / 4);
  measure_frames(server, application, "rainy_night", metrics);
  return metrics;
}

}  // namespace hearsay::bench
