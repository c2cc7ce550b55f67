#include "server/playtest/explorer.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "server/playtest/compound_commands.h"
#include "server/playtest/exploration_policy.h"
#include "server/sim/commerce/items.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/quests/quests.h"

namespace hearsay::playtest {
namespace {

constexpr std::size_t max_exploration_steps = 3000;  // The step limit of an exploration.
// The number of consecutive rounds over all targets without progress that ends an exploration.
constexpr std::size_t max_stale_rounds = 6;
// The choice limit for one conversation. At the limit, the explorer tries to end the conversation.
constexpr int max_choices_per_conversation = 24;
// The number of payouts at no cost from which a reward is reported as farmable.
constexpr int min_farm_payouts = 50;

// The progress value of a turned-in quest. Progress is otherwise 0 for a quest that is not started,
// or the 1-based stage number for an active quest.
constexpr int finished_quest_progress = std::numeric_limits<int>::max();
int get_quest_progress(const Player& player, const std::string& quest) {
  const QuestState& state = sim::get_quest_state(player, quest);
  if (state.completion_count > 0) {
    return finished_quest_progress;
  }
  return state.phase == QuestState::Phase::active ? 1 + static_cast<int>(state.stage_index) : 0;
}

std::string describe_quest_progress(const Quest& quest, int progress) {
  if (progress == 0) {
    return "no explorer could start it";
  }
  if (progress > std::ssize(quest.stages)) {
    return "it could not be turned in";
  }
  return fmt::format("nobody got past stage {}", progress);
}

class Explorer {
 public:
  Explorer(const std::shared_ptr<const Content>& content, std::uint64_t seed)
      : content_{*content}, seed_{seed}, run_{content, seed}, policy_{run_, seed} {}

  Exploration explore() && {
    const std::size_t target_count = policy_.get_target_count();
    while (target_count > 0 && steps_.size() < max_exploration_steps &&
           steps_since_progress_ < max_stale_rounds * (target_count + 2)) {
      // Advance the clock once per round, because some content depends on the time of day.
      if (++steps_since_progress_ % (target_count + 2) == 0) {
        run_.run_step(steps_.emplace_back(ExplorationStep{std::nullopt, {"skip 5 hours"}}));
        record_progress();
      }
      visit_entity(policy_.choose_next_entity());
    }

    report_unfinished_quests();
    result_.step_count = steps_.size();
    return std::move(result_);
  }

 private:
  void visit_entity(EntityId id) {
    const EntityDefinition& entity = content_.entities[id];
    const Items items_before = run_.get_player().character.items;
    const std::size_t first_line_index = processed_line_count_;
    const bool is_hostile = entity.properties.get_flag("hostile");
    steps_.push_back({id});
    if (run_.travel_to_entity(id) &&
        run_command((is_hostile ? "defeat " : "goto ") + entity.name)) {
      if (!is_hostile && entity.entity_class->role == sim::EntityRole::usable) {
        std::ignore = run_command(policy_.choose_use_command(entity));
      }
      complete_interaction();
      if (const auto carry_command = policy_.choose_carry_command()) {
        std::ignore = run_command(*carry_command);
      }
    }
    run_.close_interaction();
    record_progress();

    if (!run_.has_looted_since(first_line_index)) {
      detect_reward_farm(items_before);
    }
  }

  play::Result run_command(const std::string& command) {
    steps_.back().commands.push_back(command);
    return run_.try_command(command);
  }

  void complete_interaction() {
    play::Result result;
    for (int choice_count = 0; result && (run_.get_view().dialogue_view || run_.get_view().panel);
         ++choice_count) {
      const client::View& view = run_.get_view();
      if (choice_count == max_choices_per_conversation) {
        result = run_command(view.dialogue_view ? "finish" : "leave");
        break;
      }
      if (view.panel) {
        result = run_command(policy_.choose_panel_command(*view.panel));
      } else if (view.dialogue_view.value().options.empty()) {
        result = run_command("read");
      } else {
        result =
            run_command(policy_.sample_with_odds(20) ? "leave" : policy_.choose_option_command());
      }
    }

    if (!result && result.error() == endless_conversation_error && run_.get_player().conversation) {
      report_endless_conversation();
    }
  }

  void report_endless_conversation() {
    const std::string& partner =
        content_.entities[run_.get_player().conversation.value().partner].name;
    const std::string location_prefix = format_last_line_location(0);
    add_finding({"stuck", partner,
                 fmt::format("{}the conversation with {} never ends, whichever options are chosen",
                             location_prefix, quote_string(partner))},
                [](ExplorationRun& exploration_run) {
                  return exploration_run.require_command("finish") ==
                         play::make_failure(endless_conversation_error);
                });
  }

  // Returns the source location of the last line displayed since transcript index `first_index`, as
  // a message prefix. Returns an empty string if there is no such line.
  [[nodiscard]] std::string format_last_line_location(std::size_t first_index) const {
    const auto transcript_lines =
        std::span{run_.get_runner().get_transcript()}.subspan(first_index);
    const auto last_line = std::find_if(transcript_lines.rbegin(), transcript_lines.rend(),
                                        [](const auto& line) { return line.line != LineId::none; });
    std::string location_prefix;
    content_.program.for_each_line(
        [&](const script::Line& /*line*/, LineId id, const SourceLocation& position) {
          location_prefix = last_line != transcript_lines.rend() && last_line->line == id
                                ? to_string(position) + ": "
                                : location_prefix;
        });
    return location_prefix;
  }

  // Records newly reached lines, quest progress and warnings. Called after each step.
  void record_progress() {
    const recording::Transcript& transcript = run_.get_runner().get_transcript();
    for (; processed_line_count_ < transcript.size(); ++processed_line_count_) {
      const recording::TranscriptLine& line = transcript[processed_line_count_];
      if (line.kind != recording::TranscriptLine::Kind::option &&
          result_.reached_lines.insert(line.line).second) {
        steps_since_progress_ = 0;
      }
    }

    for (const auto& [quest, state] : run_.get_player().character.quests) {
      if (const int progress = get_quest_progress(run_.get_player(), quest);
          progress > best_quest_progress_[quest].first) {
        best_quest_progress_[quest] = {progress, steps_.size()};
        steps_since_progress_ = 0;
      }
    }

    for (; processed_warning_count_ < run_.get_warnings().size(); ++processed_warning_count_) {
      const std::string& warning = run_.get_warnings()[processed_warning_count_];
      add_finding({"failure", warning, warning}, [warning](ExplorationRun& exploration_run) {
        return std::ranges::count(exploration_run.get_warnings(), warning) > 0;
      });
    }
  }

  // Tests for a repeatable reward by repeating the last step together with its possible
  // dependencies: the steps that supplied the consumed items, or else the previous step at the same
  // entity.
  void detect_reward_farm(const Items& items_before) {
    const std::size_t last_index = steps_.size() - 1;
    const Items gains = compute_item_gains(items_before, run_.get_player().character.items);
    std::set<std::size_t> source_steps{last_index};
    for (const auto& [item, count] :
         compute_item_gains(run_.get_player().character.items, items_before)) {
      source_steps.insert(item_source_steps_[item].begin(), item_source_steps_[item].end());
    }
    for (const auto& [item, count] : gains) {
      item_source_steps_[item] = source_steps;
    }

    const auto previous_step = last_step_by_entity_.find(steps_[last_index].entity.value());
    if (!gains.empty() && !try_reward_cycle(source_steps) && source_steps.size() == 1 &&
        previous_step != last_step_by_entity_.end()) {
      try_reward_cycle({previous_step->second, last_index});
    }
    last_step_by_entity_[steps_[last_index].entity.value()] = last_index;
  }

  bool try_reward_cycle(const std::set<std::size_t>& indexes) {
    constexpr std::size_t max_cycle_length = 5;
    std::vector<ExplorationStep> cycle;
    std::ranges::transform(indexes, std::back_inserter(cycle),
                           [&](std::size_t index) { return steps_[index]; });
    const std::string& source_name = content_.entities[cycle.back().entity.value()].name;
    if (cycle.size() > max_cycle_length || has_finding("farm", source_name) ||
        !tested_cycles_.insert(cycle).second) {
      return false;
    }

    const std::vector<ExplorationStep> setup_steps = steps_;
    const std::size_t first_line_index = processed_line_count_;
    const auto item = find_repeatable_reward(run_, cycle, min_farm_payouts, [&] {
      steps_.insert(steps_.end(), cycle.begin(), cycle.end());
    });
    record_progress();
    if (item) {
      const std::string message =
          fmt::format("{} can be farmed at {}, which paid {} times in a row at no cost",
                      quote_string(*item), quote_string(source_name), min_farm_payouts);
      result_.findings.push_back({"farm",
                                  source_name,
                                  format_last_line_location(first_line_index) + message,
                                  seed_,
                                  setup_steps,
                                  {},
                                  std::bind_front(reproduce_farm, cycle)});
    }
    return item.has_value();
  }

  static bool reproduce_farm(const std::vector<ExplorationStep>& cycle,
                             ExplorationRun& exploration_run) {
    const bool has_paid = find_repeatable_reward(exploration_run, cycle, 1).has_value();
    const Items items_after_one_cycle = exploration_run.get_player().character.items;
    exploration_run.append_comment("The same again should not pay again.");
    const auto item = has_paid ? find_repeatable_reward(exploration_run, cycle, 2) : std::nullopt;
    return item &&
           !exploration_run.require_command(fmt::format(
               "expect {}{} is at most {}", *item == "coins" ? "" : "items.", *item,
               items_after_one_cycle.contains(*item) ? items_after_one_cycle.at(*item) : 0));
  }

  void report_unfinished_quests() {
    for (const auto& [name, quest] : content_.quests) {
      const auto [progress, step_count] = best_quest_progress_[name];
      if (progress == finished_quest_progress) {
        continue;
      }

      const auto reproduce = [name, progress](ExplorationRun& exploration_run) {
        return get_quest_progress(exploration_run.get_player(), name) >= progress &&
               !exploration_run.require_command(fmt::format("expect quests.{} is turned_in", name));
      };
      const std::string message =
          fmt::format("{}: the quest {} was never finished: {}", to_string(quest.source_location),
                      quote_string(name), describe_quest_progress(quest, progress));
      result_.unfinished_quests[name] = {
          progress,
          {"quest",
           name,
           message,
           seed_,
           {steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(step_count)},
           {},
           reproduce}};
    }
  }

  [[nodiscard]] bool has_finding(std::string_view kind, std::string_view subject) const {
    return std::ranges::any_of(result_.findings, [&](const Finding& finding) {
      return finding.kind == kind && finding.subject == subject;
    });
  }

  // Adds `finding`, which the last step caused, unless it is a duplicate.
  void add_finding(Finding finding, std::function<bool(ExplorationRun&)> reproduce) {
    if (!has_finding(finding.kind, finding.subject)) {
      finding.seed = seed_;
      finding.setup_steps = {steps_.begin(), steps_.end() - 1};
      finding.last_step = steps_.back();
      finding.reproduce = std::move(reproduce);
      result_.findings.push_back(std::move(finding));
    }
  }

  const Content& content_;
  std::uint64_t seed_;
  ExplorationRun run_;
  ExplorationPolicy policy_;
  Exploration result_;

  std::vector<ExplorationStep> steps_;
  std::size_t steps_since_progress_ = 0;
  std::size_t processed_line_count_ = 0;
  std::size_t processed_warning_count_ = 0;
  // Maps each quest name to its highest progress and the step count at which that progress was
  // reached.
  SortedMap<std::string, std::pair<int, std::size_t>> best_quest_progress_;

  // Maps each item to the indexes of the steps that last produced the item.
  SortedMap<std::string, std::set<std::size_t>> item_source_steps_;
  std::map<EntityId, std::size_t> last_step_by_entity_;
  std::set<std::vector<ExplorationStep>> tested_cycles_;
};

}  // namespace

Exploration explore_world(const std::shared_ptr<const Content>& content, std::uint64_t seed) {
  return Explorer{content, seed}.explore();
}

}  // namespace hearsay::playtest
