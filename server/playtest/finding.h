#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/playtest/exploration_run.h"

namespace hearsay::playtest {

// A defect in a world, with the steps that reproduce it.
struct Finding {
  std::string kind;     // A single word, such as "quest" or "farm".
  std::string subject;  // Findings with the same `kind` and `subject` are duplicates.
  std::string message;  // The description, prefixed with the file and line if known.

  std::uint64_t seed = 0;
  std::vector<ExplorationStep> setup_steps;
  // The final step. A conversation or panel that it opens stays open.
  ExplorationStep last_step;

  // Continues the run after `last_step`, up to a script line that fails. Returns false if the
  // defect does not reproduce.
  std::function<bool(ExplorationRun&)> reproduce;
};

// Returns a .play script that fails because of `finding`, with most irrelevant steps removed.
std::string create_reproduction_script(Finding finding,
                                       const std::shared_ptr<const Content>& content);

// Repeats the steps of `cycle` until they have yielded a reward `payout_count` times, and returns a
// rewarded item. Returns nullopt if a cycle costs an item or involves a fight, or if the rewards
// stop. Calls `on_cycle` after each cycle.
std::optional<std::string> find_repeatable_reward(
    ExplorationRun& exploration_run, std::span<const ExplorationStep> cycle, int payout_count,
    const std::function<void()>& on_cycle = [] {});

// Returns the increase of each item whose count is greater in `items` than in `baseline`.
Items compute_item_gains(const Items& baseline, const Items& items);

}  // namespace hearsay::playtest
