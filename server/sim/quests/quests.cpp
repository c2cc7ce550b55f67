#include "server/sim/quests/quests.h"

#include <algorithm>

#include "server/script/interpreter/evaluator.h"
#include "server/sim/commerce/items.h"
#include "server/sim/events/record_event.h"
#include "server/sim/interaction/banners.h"
#include "server/sim/party/party.h"
#include "server/sim/quests/journal.h"
#include "server/sim/quests/progress.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

// The maximum recursion depth of quest conditions. A condition beyond this depth evaluates to
// false.
constexpr int max_condition_depth = 4;

bool is_prerequisite_met(const Player& player, const Prerequisite& prerequisite) {
  const QuestState& state = get_quest_state(player, prerequisite.quest);
  return state.completion_count > 0 &&
         (prerequisite.outcome.empty() || prerequisite.outcome == state.outcome);
}

bool evaluate_quest_condition(ScriptTransaction& transaction, const script::Expression& condition) {
  const bool is_true =
      ++transaction.condition_depth <= max_condition_depth &&
      script::is_condition_satisfied(transaction.context.content.program, condition, transaction);
  --transaction.condition_depth;
  return is_true;
}

// Returns `collected_items` without the items that were removed from the content.
Items filter_existing_items(const Content& content, Items collected_items) {
  std::erase_if(collected_items,
                [&](const auto& entry) { return !content.items.contains(entry.first); });
  return collected_items;
}

Reward compute_reward(const Quest& quest, const std::string& outcome) {
  Reward reward = quest.reward;
  if (const auto outcome_reward = quest.outcomes.find(outcome);
      outcome_reward != quest.outcomes.end()) {
    reward.experience += outcome_reward->second.experience;
    for (const auto& [item, count] : outcome_reward->second.items) {
      reward.items[item] += count;
    }
  }
  return reward;
}

}  // namespace

const QuestState& get_quest_state(const Player& player, std::string_view quest) {
  static const QuestState default_state;
  const auto it = player.character.quests.find(quest);
  return it == player.character.quests.end() ? default_state : it->second;
}

QuestStatus get_quest_status(ScriptTransaction& transaction, const std::string& quest) {
  const Content& content = transaction.context.content;
  const Quest& definition = content.quests.at(quest);
  const QuestState& state = get_quest_state(transaction.player, quest);
  if (state.phase == QuestState::Phase::active) {
    const bool is_ready =
        state.stage_index >= definition.stages.size() &&
        has_all_items(transaction.player, filter_existing_items(content, state.collected_items));
    return is_ready ? QuestStatus::ready : QuestStatus::active;
  }

  const bool is_startable =
      (state.phase == QuestState::Phase::not_started || definition.is_repeatable) &&
      std::ranges::all_of(definition.prerequisites,
                          [&](const Prerequisite& prerequisite) {
                            return is_prerequisite_met(transaction.player, prerequisite);
                          }) &&
      (!definition.condition || evaluate_quest_condition(transaction, *definition.condition));
  if (is_startable || state.phase == QuestState::Phase::not_started) {
    return is_startable ? QuestStatus::available : QuestStatus::unavailable;
  }
  return state.phase == QuestState::Phase::failed ? QuestStatus::failed : QuestStatus::turned_in;
}

QuestState& get_mutable_quest_state(ScriptTransaction& transaction, Player& player,
                                    const std::string& quest) {
  transaction.defer_effect([&context = transaction.context, &player, quest] {
    send_quest_view(context, player, quest);
  });
  return transaction.get_mutable_row(player, &Character::quests, quest);
}

void start_quest(ScriptTransaction& transaction, const std::string& quest) {
  if (get_quest_status(transaction, quest) == QuestStatus::available) {
    QuestState& state = get_mutable_quest_state(transaction, transaction.player, quest);
    state = {.phase = QuestState::Phase::active,
             .outcome = state.outcome,
             .completion_count = state.completion_count};
    transaction.player.open_quests.insert(quest);
    advance_completed_stages(transaction, transaction.player, quest);
  }
}

ScriptStatus turn_in_quest(ScriptTransaction& transaction, const std::string& quest,
                           const std::string& outcome) {
  const Content& content = transaction.context.content;
  if (get_quest_status(transaction, quest) != QuestStatus::ready) {
    return std::unexpected{
        script::ScriptError{script::ScriptError::Kind::rejected, phrase::quest_not_ready}};
  }

  QuestState& state = get_mutable_quest_state(transaction, transaction.player, quest);
  const Items collected_items = filter_existing_items(content, state.collected_items);
  state = {.phase = QuestState::Phase::turned_in,
           .outcome = outcome,
           .completion_count = std::min(state.completion_count + 1, max_item_count)};

  const Quest& definition = content.quests.at(quest);
  const Reward reward = compute_reward(definition, outcome);
  const std::array lines{format_phrase(phrase::quest_done, {definition.title}),
                         format_reward(content, reward)};
  give_experience(transaction, reward.experience);
  record_event(transaction, {.type = built_in_event::quest_done, .quest = quest});
  transaction.defer_effect([&transaction, text = join_phrases(lines, "\n")] {
    show_banner(transaction.context, transaction.player, text);
  });
  return exchange_items(transaction, transaction.player, collected_items, reward.items,
                        {"quest", quest});
}

void stop_quest(ScriptTransaction& transaction, const std::string& quest,
                QuestState::Phase target_phase) {
  if (get_quest_state(transaction.player, quest).phase == QuestState::Phase::active) {
    QuestState& state = get_mutable_quest_state(transaction, transaction.player, quest);
    state = {.phase = target_phase,
             .outcome = state.outcome,
             .completion_count = state.completion_count};
  }
}

std::string select_npc_quest(ScriptTransaction& transaction, const EntityDefinition& quest_giver) {
  for (const QuestStatus target_status :
       {QuestStatus::ready, QuestStatus::available, QuestStatus::active}) {
    for (const std::string& quest : quest_giver.properties.get_strings("quest")) {
      if (get_quest_status(transaction, quest) == target_status) {
        return quest;
      }
    }
  }
  return {};
}

std::string format_reward(const Content& content, const Reward& reward) {
  return join_phrases(std::array{
      format_items(content, reward.items),
      reward.experience > 0 ? format_phrase(phrase::experience, {std::to_string(reward.experience)})
                            : ""});
}

}  // namespace hearsay::sim
