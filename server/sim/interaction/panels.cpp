#include "server/sim/interaction/panels.h"

#include <algorithm>

#include "server/sim/commerce/inventory_panel.h"
#include "server/sim/commerce/shops.h"
#include "server/sim/commerce/trading.h"
#include "server/sim/events/newspaper.h"
#include "server/sim/party/party_panel.h"
#include "server/sim/quests/journal.h"
#include "shared/core/check.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

// Returns the handler of `kind`, or null for a static panel.
const PanelHandler* find_panel_handler(PanelKind kind) {
  switch (kind) {
    case PanelKind::inventory:
      return &inventory_panel_handler;
    case PanelKind::journal:
      return &journal_panel_handler;
    case PanelKind::party:
      return &party_panel_handler;
    case PanelKind::newspaper:
      return &newspaper_panel_handler;
    case PanelKind::trade:
      return &trade_panel_handler;
    case PanelKind::shop:
      return &shop_panel_handler;
    case PanelKind::barter:
      return &barter_panel_handler;
    case PanelKind::quest_offer:
      return &quest_offer_panel_handler;
    case PanelKind::loot:
    case PanelKind::sign:
    case PanelKind::recap:
    case PanelKind::unknown:
      break;
  }
  return nullptr;
}

// Builds the panel view with `handler`. The transaction is never committed, so it must be destroyed
// before any event is sent.
Panel build_panel_view(const StepContext& context, Player& player, const PanelHandler& handler) {
  ScriptTransaction transaction{context, player, no_conversation};
  return handler.build_view(transaction);
}

void replace_panel_state(const StepContext& context, Player& player, Panel panel,
                         std::string subject) {
  discard_panel_state(context, player);
  panel.number = ++player.displayed_panel_count;
  player.panel = {std::move(panel), std::move(subject), player.displayed_panel_count,
                  context.get_body(player).position};
}

bool has_row_verb(const Panel& panel, const PanelAction& action) {
  return std::ranges::any_of(panel.rows, [&](const PanelRow& row) {
    return row.id == action.row_id && std::ranges::count(row.verbs, action.verb) > 0;
  });
}

}  // namespace

void show_static_panel(const StepContext& context, Player& player, Panel panel) {
  replace_panel_state(context, player, std::move(panel), {});
  context.send_event(player, UiElementUpdate<Panel>{player.panel->view});
}

void open_panel(const StepContext& context, Player& player, PanelKind kind, std::string subject,
                std::string host) {
  replace_panel_state(context, player, {.kind = get_panel_name(kind), .host = std::move(host)},
                      std::move(subject));
  refresh_panel(context, player);
}

void refresh_panel(const StepContext& context, Player& player) {
  const PanelHandler* handler =
      player.panel ? find_panel_handler(get_panel_traits(player.panel->view.kind).kind) : nullptr;
  if (handler == nullptr) {
    return;
  }

  Panel& displayed_panel = player.panel->view;
  Panel panel = build_panel_view(context, player, *handler);
  panel.number = player.displayed_panel_count;
  panel.kind = displayed_panel.kind;
  panel.host = displayed_panel.host;
  if (panel != displayed_panel) {
    displayed_panel = panel;
    context.send_event(player, UiElementUpdate<Panel>{std::move(panel)});
  }
}

void close_panel(const StepContext& context, Player& player) {
  if (player.panel) {
    discard_panel_state(context, player);
    context.send_event(player, UiElementUpdate<Panel>{});
  }
}

void discard_panel_state(const StepContext& context, Player& player) {
  if (has_panel(player, PanelKind::trade)) {
    reset_trade_confirmations(context, player);
  }
  player.panel.reset();
}

IntentResult handle_open_panel_request(const StepContext& context, Player& player,
                                       const OpenPanelRequest& request) {
  const PanelTraits& traits = get_panel_traits(request.kind);
  if (player.conversation || player.is_down()) {
    return reject_intent(phrase::action_unavailable);
  }
  if (traits.kind == PanelKind::trade) {
    return begin_trade(context, player, request.subject);
  }
  if (!traits.is_player_menu) {
    return reject_intent(phrase::invalid_option);
  }
  open_panel(context, player, traits.kind);
  return {};
}

IntentResult handle_panel_action(const StepContext& context, Player& player,
                                 const PanelAction& action) {
  const bool is_current = player.panel && action.panel_number >= player.panel->first_panel_number &&
                          action.panel_number <= player.displayed_panel_count;
  if (action.verb.empty() && is_current &&
      get_panel_traits(player.panel->view.kind).is_conversation_step) {
    return reject_intent(phrase::option_required);
  }
  if (action.verb.empty()) {
    if (is_current) {
      close_panel(context, player);
    }
    return {};
  }

  refresh_panel(context, player);
  if (!is_current || !has_row_verb(player.panel->view, action)) {
    return reject_intent(phrase::offer_unavailable);
  }
  const PanelTraits& traits = get_panel_traits(player.panel->view.kind);
  if (traits.is_vendor &&
      !is_within_range(context.get_body(player).position, player.panel->opening_position,
                       context.content.rules.default_interaction_range)) {
    close_panel(context, player);
    return reject_intent(phrase::out_of_range);
  }

  // Only an interactive panel has verbs, and each of its verbs is a `PanelVerb`.
  const PanelHandler* handler = find_panel_handler(traits.kind);
  const std::optional<PanelVerb> verb = find_panel_verb(action.verb);
  HEARSAY_CHECK(handler != nullptr && verb.has_value());
  return handler->handle_action(context, player,
                                {*verb, action.row_id, action.count, action.panel_number});
}

}  // namespace hearsay::sim
