#include "server/sim/commerce/trading.h"

#include "server/sim/chat/chat.h"
#include "server/sim/commerce/items.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/players/autosave.h"
#include "shared/core/check.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

// Returns the trade partner of `player`, or null until the partner has opened the matching panel.
Player* find_trade_partner(const StepContext& context, const Player& player) {
  Player* other = context.find_player(player.panel.value().partner);
  return other != nullptr && has_panel(*other, PanelKind::trade) &&
                 other->panel->partner == player.get_account_id()
             ? other
             : nullptr;
}

bool is_in_trade_range(const StepContext& context, const Player& player, const Player& other) {
  const Body& player_body = context.get_body(player);
  const Body& other_body = context.get_body(other);
  return player_body.map == other_body.map &&
         is_within_range(player_body.position, other_body.position,
                         context.content.rules.trade_range);
}

void add_item_rows(Panel& panel, const Content& content, const Items& items,
                   const std::string& detail, const std::vector<std::string>& verbs) {
  for (const auto& [name, count] : items) {
    if (const auto item = content.items.find(name); count > 0 && item != content.items.end()) {
      panel.rows.push_back({name, item->second.display_name, count, detail, verbs});
    }
  }
}

Panel build_trade_panel(ScriptTransaction& transaction) {
  const Content& content = transaction.context.content;
  const OpenPanel& panel_state = transaction.player.panel.value();
  const Player* other = find_trade_partner(transaction.context, transaction.player);
  const std::string name = mark_untranslatable(panel_state.subject);

  Panel panel{.title = format_phrase(phrase::trading_with, {name})};
  if (other == nullptr || panel_state.is_confirmed) {
    panel.text = format_phrase(phrase::waiting_for, {name});
  } else if (other->panel->is_confirmed) {
    panel.text = format_phrase(phrase::trade_confirmed, {name});
  }
  if (other == nullptr) {
    return panel;
  }

  Items available_items = transaction.player.character.items;
  for (const auto& [item, count] : panel_state.offered_items) {
    available_items[item] -= count;
  }
  std::erase_if(available_items, [&](const auto& entry) {
    const auto item = content.items.find(entry.first);
    return item != content.items.end() && item->second.is_bound;
  });
  add_item_rows(panel, content, available_items, "", {get_verb_text(PanelVerb::offer)});
  add_item_rows(panel, content, panel_state.offered_items, phrase::trade_give_heading,
                {get_verb_text(PanelVerb::withdraw)});
  add_item_rows(panel, content, other->panel->offered_items, phrase::trade_receive_heading, {});
  panel.rows.push_back({.verbs = {get_verb_text(PanelVerb::confirm)}});
  return panel;
}

IntentResult update_trade_offer(const StepContext& context, Player& player,
                                const RowAction& action) {
  Items& offered_items = player.panel.value().offered_items;
  const ItemCount old_count =
      offered_items.contains(action.row_id) ? offered_items.at(action.row_id) : 0;
  const bool is_addition = action.verb == PanelVerb::offer;
  if (action.count < 1) {
    return reject_intent(phrase::invalid_amount);
  }
  if (action.count >
      (is_addition ? get_item_count(player, action.row_id) - old_count : old_count)) {
    return reject_intent(phrase::insufficient_items);
  }

  offered_items[action.row_id] += is_addition ? action.count : -action.count;
  if (offered_items[action.row_id] == 0) {
    offered_items.erase(action.row_id);
  }
  reset_trade_confirmations(context, player);
  return {};
}

IntentResult complete_trade(const StepContext& context, Player& player, Player& other) {
  const Items given_items = player.panel.value().offered_items;
  const Items received_items = other.panel.value().offered_items;
  const IntentResult result =
      run_transaction(context, player, [&](ScriptTransaction& transaction) -> ScriptStatus {
        if (!is_in_trade_range(context, player, other)) {
          return make_retryable_error(phrase::out_of_range);
        }
        const ScriptStatus player_status = exchange_items(
            transaction, player, given_items, received_items, {"traded", other.character.name});
        if (player_status && !exchange_items(transaction, other, received_items, given_items,
                                             {"traded", player.character.name})) {
          return make_retryable_error(phrase::trade_failed);
        }
        return player_status;
      });

  reset_trade_confirmations(context, player);
  send_system_message(context, other, result ? phrase::trade_completed : phrase::trade_failed);
  if (result) {
    save_character_state(context, other);
    send_system_message(context, player, phrase::trade_completed);
    close_panel(context, player);
    close_panel(context, other);
  }
  return result;
}

IntentResult handle_trade_action(const StepContext& context, Player& player,
                                 const RowAction& action) {
  if (action.verb != PanelVerb::confirm) {
    return update_trade_offer(context, player, action);
  }
  if (action.panel_number != player.displayed_panel_count) {
    return reject_intent(phrase::offer_changed);
  }

  Player* partner = find_trade_partner(context, player);
  HEARSAY_CHECK(partner != nullptr);  // Without a partner, the panel has no rows.
  Player& other = *partner;
  player.panel.value().is_confirmed = true;
  context.world.stale_prompts.insert(other.get_account_id());
  return other.panel.value().is_confirmed ? complete_trade(context, player, other) : IntentResult{};
}

}  // namespace

const PanelHandler trade_panel_handler{build_trade_panel, handle_trade_action};

IntentResult begin_trade(const StepContext& context, Player& player,
                         const std::string& partner_name) {
  for (const Player* other : find_players_near(context, context.get_location(player),
                                               context.content.rules.trade_range)) {
    if (other == &player || to_lower_case(other->character.name) != to_lower_case(partner_name)) {
      continue;
    }

    open_panel(context, player, PanelKind::trade, other->character.name);
    player.panel.value().partner = other->get_account_id();
    reset_trade_confirmations(context, player);
    if (find_trade_partner(context, player) == nullptr && !is_ignoring(*other, player) &&
        try_consume_chat_token(context, player)) {
      send_system_message(
          context, *other,
          format_phrase(phrase::trade_requested, {mark_untranslatable(player.character.name)}));
    }
    return {};
  }
  return reject_intent(phrase::player_not_found);
}

void reset_trade_confirmations(const StepContext& context, Player& player) {
  for (Player* participant : {&player, find_trade_partner(context, player)}) {
    if (participant != nullptr) {
      participant->panel.value().is_confirmed = false;
      ++participant->displayed_panel_count;
      context.world.stale_prompts.insert(participant->get_account_id());
    }
  }
}

}  // namespace hearsay::sim
