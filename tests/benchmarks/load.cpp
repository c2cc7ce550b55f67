#include "tests/benchmarks/load.h"

#include <ctime>
#include <vector>

#include <sched.h>

#include "server/runtime/admin/client.h"
#include "tests/benchmarks/position_accuracy.h"

namespace hearsay::bench {
namespace {

constexpr Time warm_up_duration = 3s;
constexpr int observer_count = 20;

// Returns the cores that this process could use before it was first pinned.
const std::vector<int>& get_usable_cores() {
  static const std::vector<int> cores = [] {
    cpu_set_t cpu_set;
    sched_getaffinity(0, sizeof cpu_set, &cpu_set);
    std::vector<int> core_ids;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &cpu_set)) {
        core_ids.push_back(core);
      }
    }
    return core_ids;
  }();
  return cores;
}

// Pins the calling thread to `core`. A child process that the thread starts inherits the affinity.
void pin_to_core(int core) {
  cpu_set_t cpu_set;
  CPU_ZERO(&cpu_set);
  CPU_SET(core, &cpu_set);
  sched_setaffinity(0, sizeof cpu_set, &cpu_set);
}

// Returns the user and kernel CPU time of all threads of `process`.
double get_cpu_seconds(const test::Process& process) {
  clockid_t clock{};
  timespec cpu_time{};
  clock_getcpuclockid(process.get_pid(), &clock);
  clock_gettime(clock, &cpu_time);
  return static_cast<double>(cpu_time.tv_sec) + (static_cast<double>(cpu_time.tv_nsec) / 1e9);
}

}  // namespace

void pin_to_server_core() {
  pin_to_core(get_usable_cores().front());
}

BenchmarkServer::BenchmarkServer(const test::TestWorld& world, int player_count) {
  world.write_to_directory(temporary_directory_ / "world");
  pin_to_server_core();
  server_.emplace(temporary_directory_ / "world", temporary_directory_ / "data",
                  test::Arguments{"--max-players", std::to_string(player_count)});
  pin_to_core(get_usable_cores().back());
}

Json::Value BenchmarkServer::measure_load(bot::LoadGenerator& load_generator, Time window,
                                          const bot::LoadGenerator::FrameCallback& on_frame) {
  const double cpu_before = get_cpu_seconds(server_.value());
  Json::Value metrics = load_generator.run(window, on_frame);
  const double cpu_fraction =
      (get_cpu_seconds(server_.value()) - cpu_before) / metrics["seconds"].asDouble();

  const Json::Value server_status = get_status(window);
  for (const char* metric_name : {"tick_p99_ms", "commit_p99_ms", "strain"}) {
    metrics[metric_name] = server_status[metric_name];
  }
  metrics["cpu_percent"] = 100 * cpu_fraction;
  metrics["cpu_us_per_player_s"] = 1e6 * cpu_fraction / metrics["players"].asDouble();
  return metrics;
}

Json::Value BenchmarkServer::get_status(Time window) const {
  Json::Value request;
  request["command"] = "status";
  request["seconds"] = Json::Int64{std::chrono::ceil<std::chrono::seconds>(window).count()};
  return runtime::send_admin_request(temporary_directory_ / "data", request);
}

protocol::Address BenchmarkServer::get_address() const {
  return protocol::parse_address(server_.value().address).value();
}

std::filesystem::path BenchmarkServer::stop_server() {
  server_.value().stop();
  return test::list_files(temporary_directory_ / "data", ".rec").at(0);
}

Json::Value run_load_benchmark(const test::TestWorld& world, int player_count, Time window) {
  BenchmarkServer benchmark_server{world, player_count};
  bot::LoadGenerator load_generator{benchmark_server.get_address(),
                                    {.bot_count = player_count, .observer_count = observer_count}};
  AccuracyMeter meter;
  load_generator.run(warm_up_duration);

  Json::Value metrics = benchmark_server.measure_load(
      load_generator, window, std::bind_front(&AccuracyMeter::record_frame, &meter));
  load_generator.run(500ms);  // Extend the recording past the last sampled frame.
  const Time tick_zero{benchmark_server.get_status({})["tick_zero_us"].asInt64()};
  metrics["fidelity"] =
      meter.compute_score(benchmark_server.stop_server(), *world.load_content(), tick_zero);
  return metrics;
}

}  // namespace hearsay::bench
