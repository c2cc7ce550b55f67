#pragma once

#include <string>

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// The handler of the trade panel. Two players are trading while each has this panel open with the
// other as `partner`. No item is reserved or moved until both have confirmed, so a cancelled trade
// needs no rollback.
extern const PanelHandler trade_panel_handler;

// Opens a trade panel with the player `partner_name`, and invites that player, subject to the
// ignore list and the chat rate limit. Rejects the request if no such player is within
// `trade_range`.
IntentResult begin_trade(const StepContext& context, Player& player,
                         const std::string& partner_name);

// Clears the confirmations of `player` and the trade partner, and invalidates any confirmation
// message that is still in flight.
void reset_trade_confirmations(const StepContext& context, Player& player);

}  // namespace hearsay::sim
