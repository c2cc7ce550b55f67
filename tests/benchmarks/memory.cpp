#include "tests/benchmarks/memory.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "client/bot/load_generator.h"
#include "db/sqlite/store.h"
#include "server/playtest/scenario_runner.h"
#include "shared/core/strings.h"
#include "tests/harness/process.h"

namespace hearsay::bench {
namespace {

Character play_script_as_ada(const std::filesystem::path& script,
                             const std::shared_ptr<const Content>& town_content) {
  playtest::ScenarioRunner scenario_runner{town_content, 0};
  const std::string text = test::read_text(script);
  for (const std::string_view line : split_string(text, "\n")) {
    if (line == "ada: quit") {
      break;
    }
    if (line.starts_with('#') || line.starts_with("seed ") || line.starts_with("ben: ")) {
      continue;
    }
    const bool is_ada_command = line.starts_with("ada: ");
    if (const auto result = scenario_runner.run_line(is_ada_command ? "ada" : "",
                                                     line.substr(is_ada_command ? 5 : 0));
        !result) {
      throw std::runtime_error{script.string() + ": " + result.error()};
    }
  }
  const Player* ada = scenario_runner.get_world().find_player("ada");
  return ada != nullptr ? ada->character : Character{};
}

// Returns a character with the merged records of every play script in `town_directory`. Merging is
// needed because each script starts in a new world.
Character make_completed_character(const std::filesystem::path& town_directory) {
  const auto content = test::load_world_directory(town_directory);
  Character completed_character = play_script_as_ada(town_directory / "tests/story.play", content);
  for (const auto& script : test::list_files(town_directory / "tests", ".play")) {
    Character script_character = play_script_as_ada(script, content);
    const auto merge_tables = [&](auto... tables) {
      ((completed_character.*tables).merge(script_character.*tables), ...);
    };
    merge_tables(&Character::items, &Character::variables, &Character::script_cursors,
                 &Character::dialogs, &Character::entity_states, &Character::quests,
                 &Character::party, &Character::event_lists, &Character::reaction_history);
  }
  return completed_character;
}

}  // namespace

Json::Value run_memory_benchmark(int player_count) {
  spdlog::set_level(spdlog::level::warn);
  const test::TemporaryDirectory temporary_directory;
  const std::filesystem::path town_directory = test::get_source_directory() / "server/worlds/town";
  Character completed_character = make_completed_character(town_directory);

  // The first players are excluded from the measurement, because they incur the server's one-time
  // costs: its code pages and SQLite's cache.
  const bot::LoadSettings warm_up_settings{.bot_count = 100, .name_prefix = "veteran"};
  const int total_player_count = warm_up_settings.bot_count + player_count;
  client::Profile profile;
  db::Job job;
  for (int number = 1; number <= total_player_count; ++number) {
    const std::string name = warm_up_settings.name_prefix + std::to_string(number);
    completed_character.account = static_cast<AccountId>(number);
    job.sign_ins.push_back({0, name, profile.load_identity(name).public_key});
    std::ranges::move(playtest::to_record_changes(completed_character),
                      std::back_inserter(job.changes));
  }
  db::Store{temporary_directory / "data/world.db", protocol::generate_secret_key(), 1}.commit(
      {&job, 1});

  const test::ServerProcess server{town_directory,
                                   temporary_directory / "data",
                                   {"--max-players", std::to_string(total_player_count)}};
  bot::LoadGenerator load_generator{protocol::parse_address(server.address).value(),
                                    warm_up_settings, std::move(profile)};
  load_generator.run(5s);
  const double megabytes_before = server.get_resident_megabytes();
  load_generator.add_bots_up_to(total_player_count);

  Json::Value metrics = load_generator.run(10s);
  metrics["megabytes_before"] = megabytes_before;
  metrics["kb_per_player"] =
      (server.get_resident_megabytes() - megabytes_before) * (1 << 20) / 1000 / player_count;
  metrics["records_each"] = Json::UInt64{playtest::to_record_changes(completed_character).size()};
  metrics["party_each"] = Json::UInt64{completed_character.party.size()};
  metrics["quests_done"] =
      Json::Int64{std::ranges::count_if(completed_character.quests, [](const auto& quest) {
        return quest.second.completion_count > 0;
      })};
  return metrics;
}

}  // namespace hearsay::bench
