#include "tests/benchmarks/replay.h"

#include <list>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "client/bot/random_bot.h"
#include "server/playtest/in_process_server.h"
#include "shared/core/files.h"
#include "tests/benchmarks/timing.h"
#include "tests/harness/directories.h"

namespace hearsay::bench {
namespace {

constexpr int replay_player_count = 8;
constexpr std::chrono::duration<double> recording_duration = 1h;

// Records bots that walk continuously and press every prompt that they reach. Returns the path of
// the recording in `directory`.
std::filesystem::path record_bot_session(const std::filesystem::path& town_directory,
                                         const std::string& directory) {
  playtest::InProcessServer server{test::load_world_directory(town_directory),
                                   {.latency = 20ms},
                                   {.recording_directory = directory}};
  std::list<bot::RandomBot> bots;
  for (int player_index = 0; player_index < replay_player_count; ++player_index) {
    bots.emplace_back(server.add_player(fmt::format("player{}", player_index)).client,
                      player_index);
  }

  bot::BotStats stats;
  for (Time now{}; now < recording_duration; now = server.advance_one_batch()) {
    for (bot::RandomBot& random_bot : bots) {
      random_bot.update(now, stats);
    }
  }
  server.stop_server();
  return test::list_files(directory, ".rec").at(0);
}

}  // namespace

Json::Value run_replay_benchmark() {
  spdlog::set_level(spdlog::level::warn);
  const test::TemporaryDirectory temporary_directory;
  std::filesystem::copy(test::get_source_directory() / "server/worlds/town",
                        temporary_directory / "town", std::filesystem::copy_options::recursive);
  const std::filesystem::path file =
      record_bot_session(temporary_directory / "town", temporary_directory / "recordings");
  write_file(temporary_directory / "town/more.toml", to_byte_view("[item.unrelated]"));

  Json::Value metrics;
  metrics["megabytes"] = static_cast<double>(std::filesystem::file_size(file)) / 1e6;
  metrics["exact_times_real"] =
      recording_duration.count() / measure_command_seconds({"replay", file});
  metrics["transcript_times_real"] =
      recording_duration.count() /
      measure_command_seconds({"replay", file, "--world", temporary_directory / "town"});
  return metrics;
}

}  // namespace hearsay::bench
