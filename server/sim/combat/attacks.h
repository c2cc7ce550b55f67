#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file implements attacks by parties on hostile NPCs.

// Makes the party's leader attack the nearest hostile NPC in range, if any. Rejects the attack
// during its cooldown, in a conversation, or if `player` is down.
IntentResult perform_leader_attack(const StepContext& context, Player& player);

// Moves `companion` towards the party's nearest enemy and attacks it when possible. Call it once
// per tick. Returns false if the party has no enemy.
bool update_companion_combat(const StepContext& context, Player& player, Companion& companion);

}  // namespace hearsay::sim
