#pragma once

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Performs `interaction`. A revive interaction only revives the ally. Any other runs the `on_use`
// callback of the entity's class if `verb` is the primary verb, and then starts the entity's
// script. Returns the rejection reason if either fails.
IntentResult use_entity(const StepContext& context, Player& player, const Interaction& interaction,
                        const std::string& verb);

}  // namespace hearsay::sim
