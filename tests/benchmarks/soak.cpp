#include "tests/benchmarks/soak.h"

#include <future>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include "client/bot/load_generator.h"
#include "shared/core/random.h"
#include "tests/harness/process.h"

namespace hearsay::bench {
namespace {

// The number of phases. Each has two reloads and a backup, followed by a memory sample.
constexpr int soak_phase_count = 10;
constexpr Time mean_session_duration = 2min;

std::string run_and_capture_output(const test::Arguments& arguments) {
  const test::ProcessResult process_result = test::run_process(arguments);
  if (process_result.exit_code != 0) {
    throw std::runtime_error{fmt::format("{} failed: {}{}", arguments.at(1), process_result.output,
                                         process_result.error_output)};
  }
  return process_result.output;
}

class SoakTest {
 public:
  explicit SoakTest(int player_count) : player_count_{player_count} {}

  void run_phase(int phase, Time duration) {
    auto admin_tasks =
        std::async(std::launch::async, &SoakTest::run_admin_tasks, this, phase, duration / 3);

    for (Time elapsed{};
         elapsed < duration || admin_tasks.wait_for(0s) != std::future_status::ready;
         elapsed += 500ms) {
      for (int index = 0; index < player_count_; ++index) {
        if (random_.generate_below(mean_session_duration / 500ms) == 0) {
          load_generator_.reconnect_bot(index);
          metrics["rejoins"] = metrics["rejoins"].asInt() + 1;
        }
      }
      const Json::Value bot_metrics = load_generator_.run(500ms);
      metrics["presses"] = metrics["presses"].asInt() + bot_metrics["presses"].asInt();
    }
    admin_tasks.get();

    metrics["resident_mb"].append(server_.get_resident_megabytes());
    metrics["tick_p99_ms"].append(
        test::parse_json(run_admin_command({"status", "--json"}))["tick_p99_ms"]);
  }

  void stop_and_verify() {
    metrics["dropped"] = load_generator_.run(5s)["dropped"];
    if (const test::ProcessResult process_result = server_.stop(); process_result.exit_code != 0) {
      throw std::runtime_error{"the server failed: " + process_result.error_output};
    }

    for (const std::filesystem::path& file :
         test::list_files(temporary_directory_ / "data", ".rec")) {
      if (!run_and_capture_output({program_path_, "replay", file}).contains("It matches exactly")) {
        throw std::runtime_error{"a replay was not exact"};
      }
      metrics["exact_replays"] = metrics["exact_replays"].asInt() + 1;
    }
    for (const char* directory : {"copies", "data/backups"}) {
      for (const std::filesystem::path& backup_path :
           test::list_files(temporary_directory_ / directory, ".db")) {
        check_restore(backup_path);
        metrics["backups_restored"] = metrics["backups_restored"].asInt() + 1;
      }
    }
  }

  Json::Value metrics;

 private:
  std::string copy_sample_town() {
    std::filesystem::copy(test::get_source_directory() / "server/worlds/town",
                          temporary_directory_ / "world", std::filesystem::copy_options::recursive);
    std::filesystem::create_directories(temporary_directory_ / "data/backups");
    return temporary_directory_ / "world";
  }

  std::string run_admin_command(test::Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {program_path_, "admin", "--data", temporary_directory_ / "data"});
    return run_and_capture_output(arguments);
  }

  // Runs the reloads, announcement and backup of `phase`. After each reload, runs extra bots that
  // use new accounts and never reconnect.
  void run_admin_tasks(int phase, Time bot_run_duration) {
    for (const char* reload_label : {"first", "second"}) {
      temporary_directory_.write(
          "world/notice.dialog.json",
          fmt::format(R"({{"entry": ["The {} of {}."]}})", reload_label, phase));
      run_admin_command({"reload"});
      run_and_capture_output({test::get_program_path("hearsay-bot"), server_.address, "--swarm",
                              std::to_string(1 + (player_count_ / 20)), "--seconds",
                              std::to_string(std::min<Time>(bot_run_duration, 60s) / 1s)});
    }
    run_admin_command({"announce", "Thank you for playing."});
    run_admin_command({"backup", temporary_directory_ / fmt::format("copies/{}.db", phase)});
  }

  // Verifies that the backup has every player, that each player's items match the ledger, and that
  // a server can start from it.
  void check_restore(const std::filesystem::path& backup_path) {
    const test::TemporaryDirectory restore_directory;
    run_and_capture_output(
        {program_path_, "admin", "--data", restore_directory / "data", "restore", backup_path});
    test::ServerProcess{temporary_directory_ / "world", restore_directory / "data"}.stop();

    SQLite::Database restored_database{restore_directory / "data/world.db"};
    const int mismatch_count =
        restored_database
            .execAndGet(
                "SELECT count(*) FROM (SELECT account, item, sum(change) AS total FROM ledger "
                "GROUP BY 1, 2)"
                " FULL JOIN items USING (account, item) WHERE total IS NOT coalesce(count, 0)")
            .getInt();
    if (mismatch_count > 0 ||
        restored_database.execAndGet("SELECT count(*) FROM accounts").getInt() < player_count_) {
      throw std::runtime_error{backup_path.string() +
                               " is missing accounts, or has items that do not match its ledger"};
    }
    metrics["ledger_rows_checked"] =
        metrics["ledger_rows_checked"].asInt() +
        restored_database.execAndGet("SELECT count(*) FROM ledger").getInt();
  }

  int player_count_;
  std::string program_path_ = test::get_program_path("hearsay");
  test::TemporaryDirectory temporary_directory_;
  test::ServerProcess server_{
      copy_sample_town(),
      temporary_directory_ / "data",
      {"--backup-minutes", "5", "--max-players", std::to_string(2 * player_count_)}};
  bot::LoadGenerator load_generator_{protocol::parse_address(server_.address).value(),
                                     {player_count_}};
  Random random_{1};
};

}  // namespace

Json::Value run_soak_benchmark(int player_count, Time duration) {
  SoakTest soak_test{player_count};
  for (int phase = 0; phase < soak_phase_count; ++phase) {
    soak_test.run_phase(phase, duration / soak_phase_count);
  }
  soak_test.stop_and_verify();
  return soak_test.metrics;
}

}  // namespace hearsay::bench
