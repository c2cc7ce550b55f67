#pragma once

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// The handler of the party panel, which lists the members with actions to select the leader or
// dismiss a member.
extern const PanelHandler party_panel_handler;

}  // namespace hearsay::sim
