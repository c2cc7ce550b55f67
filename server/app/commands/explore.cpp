#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/playtest/explorer.h"
#include "shared/core/files.h"

namespace hearsay::app {
namespace {

// Calls `job` with each index in [0, `count`), on one thread per core. Returns the results in index
// order.
template <class Job>
auto map_in_parallel(std::size_t count, Job job) {
  std::vector<decltype(job(count))> results(count);
  std::atomic<std::size_t> next_index = 0;
  std::vector<std::future<void>> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t index = next_index++; index < count; index = next_index++) {
        results[index] = job(index);
      }
    });
  }
  std::ranges::for_each(workers, &std::future<void>::get);
  return results;
}

// Returns the findings of all `explorations`, without duplicates. A quest is reported only if it is
// unfinished in every exploration, using the finding of the exploration with the most progress.
std::vector<playtest::Finding> merge_findings(std::span<const playtest::Exploration> explorations) {
  std::map<std::pair<std::string, std::string>, playtest::Finding> unique_findings;
  for (const playtest::Exploration& exploration : explorations) {
    for (const playtest::Finding& finding : exploration.findings) {
      unique_findings.try_emplace({finding.kind, finding.subject}, finding);
    }
  }

  for (const std::string& quest : std::views::keys(explorations.front().unfinished_quests)) {
    if (std::ranges::all_of(explorations, [&](const playtest::Exploration& exploration) {
          return exploration.unfinished_quests.contains(quest);
        })) {
      const auto furthest_exploration =
          std::ranges::max_element(explorations, {}, [&](const playtest::Exploration& exploration) {
            return exploration.unfinished_quests.at(quest).first;
          });
      unique_findings[{"quest", quest}] = furthest_exploration->unfinished_quests.at(quest).second;
    }
  }

  const auto findings = std::views::values(unique_findings);
  return {findings.begin(), findings.end()};
}

std::string format_exploration_summary(std::span<const playtest::Exploration> explorations,
                                       const Content& content) {
  std::size_t step_count = 0;
  std::set<LineId> reached_lines;
  for (const playtest::Exploration& exploration : explorations) {
    step_count += exploration.step_count;
    reached_lines.insert(exploration.reached_lines.begin(), exploration.reached_lines.end());
  }

  int line_count = 0;
  int reached_count = 0;
  content.program.for_each_line(
      [&](const script::Line& /*line*/, LineId id, const SourceLocation& /*position*/) {
        ++line_count;
        reached_count += reached_lines.contains(id) ? 1 : 0;
      });
  return fmt::format("{} players made {} stops, and reached {} of {} lines and options.",
                     explorations.size(), step_count, reached_count, line_count);
}

}  // namespace

int run_explore_command(const ExploreOptions& options) {
  spdlog::set_level(spdlog::level::off);
  const std::filesystem::path world_directory = resolve_world_directory(options.world);
  const auto content = playtest::load_world_quietly(
      content::WorldFiles::create_from_directory(world_directory), world_directory);

  const auto explorations = map_in_parallel(options.player_count, [&](std::size_t player_index) {
    return playtest::explore_world(content, options.seed + player_index);
  });
  const std::vector<playtest::Finding> findings = merge_findings(explorations);
  const auto scripts = map_in_parallel(findings.size(), [&](std::size_t index) {
    return playtest::create_reproduction_script(findings[index], content);
  });

  for (std::size_t index = 0; index < findings.size(); ++index) {
    const playtest::Finding& finding = findings[index];
    const auto file =
        std::filesystem::path{options.output_directory} /
        fmt::format("{}-{:06x}.play", finding.kind, compute_stable_hash(finding.subject) >> 40);
    write_file(file, to_byte_view(scripts[index]));

    const bool has_file =
        content->sources.contains(finding.message.substr(0, finding.message.find(':')));
    fmt::print("{}{}\n  See: hearsay test {} --world {}\n",
               has_file ? (world_directory / "").string() : "", finding.message, file.string(),
               world_directory.string());
  }
  fmt::print("{} Findings: {}.\n", format_exploration_summary(explorations, *content),
             findings.empty() ? "none" : std::to_string(findings.size()));
  return findings.empty() ? 0 : 1;
}

}  // namespace hearsay::app
