#include "server/sim/quests/progress.h"

#include <algorithm>

#include "server/sim/commerce/items.h"
#include "server/sim/quests/quests.h"

namespace hearsay::sim {
namespace {

// Returns the prefix of the `objective_progress` keys of `objective`. The prefix uses the kind and
// the target instead of the objective's index, so that progress is preserved when the quest is
// edited.
std::string make_progress_key_prefix(const Objective& objective) {
  return std::string{Objective::kind_names[std::to_underlying(objective.kind)]} + ' ' +
         objective.target + '/';
}

// Returns the current stage of `quest`, or null if the quest is not active or all its stages are
// complete.
const QuestStage* find_current_stage(const Content& content, const Player& player,
                                     const std::string& quest) {
  const QuestState& state = get_quest_state(player, quest);
  const auto definition = content.quests.find(quest);
  const bool has_current_stage = state.phase == QuestState::Phase::active &&
                                 definition != content.quests.end() &&
                                 state.stage_index < definition->second.stages.size();
  return has_current_stage ? &definition->second.stages[state.stage_index] : nullptr;
}

std::span<const Objective> get_current_objectives(const Content& content, const Player& player,
                                                  const std::string& quest) {
  const QuestStage* stage = find_current_stage(content, player, quest);
  return stage == nullptr ? std::span<const Objective>{} : stage->objectives;
}

}  // namespace

ItemCount get_objective_progress(const Player& player, const QuestState& state,
                                 const Objective& objective) {
  ItemCount count = 0;
  if (objective.kind == Objective::Kind::collect) {
    const auto collected_entry = state.collected_items.find(objective.target);
    count = get_item_count(player, objective.target) -
            (collected_entry == state.collected_items.end() ? 0 : collected_entry->second);
  }

  const std::string prefix = make_progress_key_prefix(objective);
  for (auto it = state.objective_progress.lower_bound(prefix);
       it != state.objective_progress.end() && it->first.starts_with(prefix); ++it) {
    count += it->second;
  }
  return std::clamp(count, 0, objective.count);
}

void advance_objectives(ScriptTransaction& transaction, Objective::Kind kind,
                        std::span<const std::string> target_names, const std::string& source) {
  Player& player = transaction.player;
  for (const std::string& quest : player.open_quests) {
    for (const Objective& objective :
         get_current_objectives(transaction.context.content, player, quest)) {
      const QuestState& state = get_quest_state(player, quest);
      if (objective.kind != kind || std::ranges::count(target_names, objective.target) == 0 ||
          get_objective_progress(player, state, objective) == objective.count) {
        continue;
      }
      if (const std::string progress_key = make_progress_key_prefix(objective) + source;
          source.empty() || !state.objective_progress.contains(progress_key)) {
        ++get_mutable_quest_state(transaction, player, quest).objective_progress[progress_key];
      }
    }
    advance_completed_stages(transaction, player, quest);
  }
}

void advance_objectives(const StepContext& context, Player& player, Objective::Kind kind,
                        const EntityDefinition& entity) {
  std::erase_if(player.open_quests, [&](const std::string& quest) {
    return get_quest_state(player, quest).phase != QuestState::Phase::active;
  });

  ScriptTransaction transaction{context, player, no_conversation};
  advance_objectives(transaction, kind, entity.tags, entity.name);
  transaction.commit();
}

void update_collect_objectives(ScriptTransaction& transaction, Player& player,
                               const std::string& item) {
  const auto is_objective_for_item = [&](const Objective& objective) {
    return objective.kind == Objective::Kind::collect && objective.target == item;
  };
  for (const std::string& quest : player.open_quests) {
    const bool was_collected = get_quest_state(player, quest).collected_items.contains(item) &&
                               transaction.context.content.quests.contains(quest);
    if (was_collected ||
        std::ranges::any_of(get_current_objectives(transaction.context.content, player, quest),
                            is_objective_for_item)) {
      get_mutable_quest_state(transaction, player, quest);
      advance_completed_stages(transaction, player, quest);
    }
  }
}

void advance_completed_stages(ScriptTransaction& transaction, Player& player,
                              const std::string& quest) {
  while (const QuestStage* stage = find_current_stage(transaction.context.content, player, quest)) {
    std::vector<const Objective*> met_objectives;
    for (const Objective& objective : stage->objectives) {
      if (get_objective_progress(player, get_quest_state(player, quest), objective) ==
          objective.count) {
        met_objectives.push_back(&objective);
      }
    }
    const std::size_t required_count =
        stage->requires_all_objectives ? stage->objectives.size() : 1;
    if (met_objectives.size() < required_count) {
      return;
    }

    QuestState& state = get_mutable_quest_state(transaction, player, quest);
    for (const Objective* objective : std::span{met_objectives}.first(required_count)) {
      if (objective->kind == Objective::Kind::collect) {
        state.collected_items[objective->target] += objective->count;
      }
    }
    state.objective_progress.clear();
    ++state.stage_index;
  }
}

}  // namespace hearsay::sim
