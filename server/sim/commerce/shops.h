#pragma once

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// The handlers of the shop and barter panels. `OpenPanel::subject` is the name of the shop or trade
// table.
extern const PanelHandler shop_panel_handler;
extern const PanelHandler barter_panel_handler;

}  // namespace hearsay::sim
