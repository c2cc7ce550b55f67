#pragma once

#include <optional>
#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file provides the prompt interactions with companions and other players.

// Returns an interaction that revives the nearest downed body in range of `player`, if any.
std::optional<Interaction> find_revive_interaction(const StepContext& context,
                                                   const Player& player);

// Returns an interaction that talks to the nearest companion in range. Returns nullopt if the party
// is in combat or `player` is moving.
std::optional<Interaction> find_companion_interaction(const StepContext& context,
                                                      const Player& player);

bool is_ally_interaction_available(const StepContext& context, const Player& player,
                                   const Interaction& interaction);

// Returns the name of the party member or player that owns `body`.
std::string get_ally_name(const StepContext& context, BodyId body);

// Revives `body` with half of its maximum health.
IntentResult revive_ally(const StepContext& context, BodyId body);

}  // namespace hearsay::sim
