#include "server/playtest/finding.h"

#include <fmt/format.h>

namespace hearsay::playtest {
namespace {

// The limit on replayed steps. Script minimization stops when it is reached.
constexpr int max_replayed_steps = 3000;
// The number of consecutive cycles without a reward that ends `find_repeatable_reward`. Several
// cycles are allowed because a reward may be random.
constexpr int max_unpaid_cycles = 5;

class ScriptMinimizer {
 public:
  ScriptMinimizer(Finding finding, std::shared_ptr<const Content> content)
      : best_finding_{std::move(finding)}, content_{std::move(content)} {}

  std::string minimize() && {
    for (std::size_t chunk_size = best_finding_.setup_steps.size(); chunk_size > 0;
         chunk_size /= 2) {
      remove_step_chunks(chunk_size);
    }
    for (std::size_t command_count = 1; command_count < best_finding_.last_step.commands.size();
         ++command_count) {
      Finding candidate = best_finding_;
      candidate.last_step.commands.resize(command_count);
      try_candidate(std::move(candidate));
    }
    return fmt::format("# {}\n{}", best_finding_.message, replay_finding(best_finding_).second);
  }

 private:
  void remove_step_chunks(std::size_t chunk_size) {
    for (std::size_t start_index = 0;
         start_index < best_finding_.setup_steps.size() && remaining_step_budget_ > 0;) {
      Finding candidate = best_finding_;
      std::vector<ExplorationStep>& steps = candidate.setup_steps;
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(start_index),
                  steps.begin() + static_cast<std::ptrdiff_t>(
                                      std::min(start_index + chunk_size, steps.size())));
      start_index += try_candidate(std::move(candidate)) ? 0 : chunk_size;
    }
  }

  bool try_candidate(Finding candidate) {
    remaining_step_budget_ -= std::ssize(candidate.setup_steps) + 1;
    const bool is_reproduced = remaining_step_budget_ > 0 && replay_finding(candidate).first;
    if (is_reproduced) {
      best_finding_ = std::move(candidate);
    }
    return is_reproduced;
  }

  // Returns whether `finding` reproduces, and the script of the run.
  [[nodiscard]] std::pair<bool, std::string> replay_finding(const Finding& finding) const {
    ExplorationRun exploration_run{content_, finding.seed};
    for (const ExplorationStep& exploration_step : finding.setup_steps) {
      exploration_run.run_step(exploration_step);
    }
    exploration_run.begin_step(finding.last_step);
    const bool is_reproduced = finding.reproduce(exploration_run);
    return {is_reproduced, exploration_run.get_script()};
  }

  Finding best_finding_;
  std::shared_ptr<const Content> content_;
  std::ptrdiff_t remaining_step_budget_ = max_replayed_steps;
};

}  // namespace

std::string create_reproduction_script(Finding finding,
                                       const std::shared_ptr<const Content>& content) {
  return ScriptMinimizer{std::move(finding), content}.minimize();
}

std::optional<std::string> find_repeatable_reward(ExplorationRun& exploration_run,
                                                  std::span<const ExplorationStep> cycle,
                                                  int payout_count,
                                                  const std::function<void()>& on_cycle) {
  for (int unpaid_cycle_count = 0; unpaid_cycle_count < max_unpaid_cycles;) {
    const Items items_before = exploration_run.get_player().character.items;
    const std::size_t first_line_index = exploration_run.get_runner().get_transcript().size();
    for (const ExplorationStep& exploration_step : cycle) {
      exploration_run.run_step(exploration_step);
    }
    on_cycle();

    const Items& items_after = exploration_run.get_player().character.items;
    const Items gains = compute_item_gains(items_before, items_after);
    if (!compute_item_gains(items_after, items_before).empty() ||
        exploration_run.has_looted_since(first_line_index)) {
      break;
    }
    unpaid_cycle_count = gains.empty() ? unpaid_cycle_count + 1 : 0;
    if (!gains.empty() && --payout_count == 0) {
      return gains.begin()->first;
    }
  }
  return std::nullopt;
}

Items compute_item_gains(const Items& baseline, const Items& items) {
  Items gains;
  for (const auto& [item, count] : items) {
    if (const ItemCount gain = count - (baseline.contains(item) ? baseline.at(item) : 0);
        gain > 0) {
      gains[item] = gain;
    }
  }
  return gains;
}

}  // namespace hearsay::playtest
