#pragma once

// The recap is a panel that lists a returning player's recent events and active quests.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Shows the recap if one is pending and `player` has no conversation or panel open. An empty recap
// is discarded.
void show_pending_recap(const StepContext& context, Player& player);

}  // namespace hearsay::sim
