#pragma once

#include <cstdint>
#include <string>

#include "server/sim/scripting/script_transaction.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::sim {

// A `PanelAction` whose row and verb have been validated against the open panel. `count` has not
// been validated.
struct RowAction {
  PanelVerb verb{};
  const std::string& row_id;
  ItemCount count = 1;
  std::uint32_t panel_number = 0;
};

// The callbacks of an interactive panel, which has verbs and is rebuilt when the world state
// changes.
struct PanelHandler {
  // Builds the open panel of the transaction's player, except for its number and kind.
  Panel (*build_view)(ScriptTransaction&) = nullptr;
  IntentResult (*handle_action)(const StepContext&, Player&, const RowAction&) = nullptr;
};

// Displays `panel`, which has no actions, and replaces any open panel.
void show_static_panel(const StepContext& context, Player& player, Panel panel);
// Opens an interactive panel of `kind` for `subject`, and replaces any open panel. `host` is the
// name of the entity that opened the panel, if any.
void open_panel(const StepContext& context, Player& player, PanelKind kind,
                std::string subject = {}, std::string host = {});

// Rebuilds the open panel if it is interactive, and sends it to `player` if it has changed.
void refresh_panel(const StepContext& context, Player& player);

// Closes the open panel, if any, and notifies the client.
void close_panel(const StepContext& context, Player& player);
// Closes the open panel, if any, without notifying the client.
void discard_panel_state(const StepContext& context, Player& player);

inline bool has_panel(const Player& player, PanelKind kind) {
  return player.panel && player.panel->view.kind == get_panel_name(kind);
}

// Opens the requested panel. Rejects `request` if `player` is in a conversation or is down, or if
// the panel kind cannot be opened on request.
IntentResult handle_open_panel_request(const StepContext& context, Player& player,
                                       const OpenPanelRequest& request);
// Applies `action` to the open panel; an empty verb closes the panel, but is rejected if the panel
// is a conversation step. Rejects `action` if the panel does not offer it, or if `player` has moved
// out of range of a vendor panel.
IntentResult handle_panel_action(const StepContext& context, Player& player,
                                 const PanelAction& action);

}  // namespace hearsay::sim
