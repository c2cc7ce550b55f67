#include "server/sim/quests/journal.h"

#include <algorithm>

#include "server/sim/commerce/items.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/state.h"
#include "server/sim/party/party.h"
#include "server/sim/quests/progress.h"
#include "server/sim/quests/quests.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

PanelRow make_objective_row(std::string text, ItemCount count, ItemCount required_count) {
  return {.label = std::move(text),
          .detail = std::to_string(count) + '/' + std::to_string(required_count)};
}

// Returns a row for each current objective, and for each item that was collected in an earlier
// stage but is now below its required count. If there are none, returns one "ready" row.
std::vector<PanelRow> build_objective_rows(const ScriptTransaction& transaction, const Quest& quest,
                                           const QuestState& state) {
  std::vector<PanelRow> rows;
  for (const auto& [name, required_count] : state.collected_items) {
    const auto item = transaction.context.content.items.find(name);
    if (const ItemCount owned_count = get_item_count(transaction.player, name);
        owned_count < required_count && item != transaction.context.content.items.end()) {
      rows.push_back(make_objective_row(item->second.display_name, owned_count, required_count));
    }
  }
  if (state.stage_index < quest.stages.size()) {
    for (const Objective& objective : quest.stages[state.stage_index].objectives) {
      rows.push_back(make_objective_row(
          objective.text, get_objective_progress(transaction.player, state, objective),
          objective.count));
    }
  }
  return rows.empty() ? std::vector<PanelRow>{{.label = phrase::quest_status_ready}} : rows;
}

Panel build_quest_offer_panel(ScriptTransaction& transaction) {
  const Quest& quest =
      transaction.context.content.quests.at(transaction.player.panel.value().subject);
  Panel panel{.title = quest.title, .text = quest.description};
  if (!quest.stages.empty()) {
    panel.rows = build_objective_rows(transaction, quest, {});
  }
  if (const std::string reward = format_reward(transaction.context.content, quest.reward);
      !reward.empty()) {
    panel.rows.push_back({.label = phrase::reward, .detail = reward});
  }
  panel.rows.push_back({.verbs = {get_verb_text(PanelVerb::accept)}});
  panel.rows.push_back({.verbs = {get_verb_text(PanelVerb::decline)}});
  return panel;
}

IntentResult handle_quest_offer_action(const StepContext& context, Player& player,
                                       const RowAction& action) {
  return answer_quest_offer(context, player, action.verb == PanelVerb::accept);
}

// Builds the journal panel, which lists active quests before ended quests.
Panel build_journal_panel(ScriptTransaction& transaction) {
  constexpr std::size_t max_ended_quests = 100;
  Panel panel{.title = phrase::journal};
  std::vector<PanelRow> ended_rows;
  for (const auto& [name, state] : transaction.player.character.quests) {
    const auto it = transaction.context.content.quests.find(name);
    if (it == transaction.context.content.quests.end() ||
        state.phase == QuestState::Phase::not_started) {
      continue;
    }

    const Quest& quest = it->second;
    if (state.phase == QuestState::Phase::active) {
      panel.rows.push_back({name, quest.title, 0, "",
                            quest.can_be_abandoned
                                ? std::vector<std::string>{"", get_verb_text(PanelVerb::abandon)}
                                : std::vector<std::string>{}});
      std::ranges::move(build_objective_rows(transaction, quest, state),
                        std::back_inserter(panel.rows));
    } else if (ended_rows.size() < max_ended_quests) {
      ended_rows.push_back({name, quest.title, 0,
                            state.phase == QuestState::Phase::failed ? phrase::quest_status_failed
                                                                     : phrase::quest_status_done});
    }
  }
  std::ranges::move(ended_rows, std::back_inserter(panel.rows));
  return panel;
}

IntentResult handle_journal_action(const StepContext& context, Player& player,
                                   const RowAction& action) {
  return run_transaction(context, player, [&](ScriptTransaction& transaction) {
    stop_quest(transaction, action.row_id, QuestState::Phase::not_started);
    return ScriptStatus{};
  });
}

QuestView build_quest_view(const StepContext& context, Player& player, const std::string& quest) {
  ScriptTransaction transaction{context, player, no_conversation};
  const Quest& definition = context.content.quests.at(quest);
  const QuestState& state = get_quest_state(player, quest);
  return {quest, get_quest_status(transaction, quest), definition.title,
          state.phase == QuestState::Phase::active
              ? build_objective_rows(transaction, definition, state)
              : std::vector<PanelRow>{}};
}

}  // namespace

const PanelHandler quest_offer_panel_handler{build_quest_offer_panel, handle_quest_offer_action};
const PanelHandler journal_panel_handler{build_journal_panel, handle_journal_action};

void index_open_quests(Player& player) {
  player.open_quests.clear();
  for (const auto& [name, state] : player.character.quests) {
    if (state.phase == QuestState::Phase::active) {
      player.open_quests.insert(name);
    }
  }
}

void send_quest_view(const StepContext& context, Player& player, const std::string& quest) {
  context.send_event(player, build_quest_view(context, player, quest));
}

// A content edit may have left a stage with no unmet objectives, so completed stages are advanced
// first.
void send_all_quest_views(const StepContext& context, Player& player) {
  ScriptTransaction transaction{context, player, no_conversation};
  for (const auto& [name, state] : player.character.quests) {
    if (context.content.quests.contains(name)) {
      advance_completed_stages(transaction, player, name);
      send_quest_view(context, player, name);
    }
  }
  transaction.commit();
}

void refresh_quest_markers(const StepContext& context, Player& player,
                           std::vector<EntityId> quest_givers) {
  QuestMarkers markers;
  std::ranges::sort(quest_givers);
  for (const EntityId id : quest_givers) {
    const EntityDefinition& quest_giver = context.content.entities[id];
    ScriptTransaction transaction{context, player, no_conversation};
    const std::string quest = select_npc_quest(transaction, quest_giver);
    const bool is_forced = quest_giver.properties.get_flag("bubble") &&
                           quest_giver.properties.get_strings("quest").empty();
    if ((!quest.empty() || is_forced) && is_available(context, player, quest_giver)) {
      markers.markers.push_back({quest_giver.name, quest.empty()
                                                       ? QuestStatus::available
                                                       : get_quest_status(transaction, quest)});
    }
  }
  if (markers != player.prompt.quest_markers) {
    context.send_event(player, player.prompt.quest_markers = std::move(markers));
  }
}

}  // namespace hearsay::sim
