#pragma once

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// The handler of the inventory panel, which lists a player's items with use and discard actions.
extern const PanelHandler inventory_panel_handler;

}  // namespace hearsay::sim
