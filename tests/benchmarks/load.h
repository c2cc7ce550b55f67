#pragma once

#include <filesystem>
#include <optional>

#include <json/value.h>

#include "client/bot/load_generator.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"

namespace hearsay::bench {

// Pins the calling thread to the server's core, the first in the process's affinity mask. The bots
// use the last core.
void pin_to_server_core();

// Runs `hearsay serve` on one core, with default settings except for the player limit.
class BenchmarkServer {
 public:
  BenchmarkServer(const test::TestWorld& world, int player_count);

  // Runs the bots of `load_generator` for `window`, and returns the bot and server metrics for that
  // period.
  Json::Value measure_load(bot::LoadGenerator& load_generator, Time window,
                           const bot::LoadGenerator::FrameCallback& on_frame = {});

  // Returns the server's status, with the tick and commit latencies of the last `window`.
  [[nodiscard]] Json::Value get_status(Time window) const;

  [[nodiscard]] protocol::Address get_address() const;

  // Stops the server and returns the path of its recording.
  std::filesystem::path stop_server();

 private:
  test::TemporaryDirectory temporary_directory_;
  std::optional<test::ServerProcess> server_;
};

// Runs `player_count` random bots in `world` and returns the metrics for `window`. Throws if the
// recording does not replay exactly.
Json::Value run_load_benchmark(const test::TestWorld& world, int player_count, Time window);

}  // namespace hearsay::bench
