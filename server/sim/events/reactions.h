#pragma once

#include <optional>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// This file selects the reactions of NPCs to witnessed, propagated and public events.

// Pairs a reaction with the event that triggers it.
struct ReactionMatch {
  const script::Reaction* reaction = nullptr;
  EventRecord event;
};

// Returns the best reaction of `npc` for `player`, or nullopt if none matches. A pinned event ranks
// first, then the most specific reaction, and then the newest event. `is_overhead` selects overhead
// reactions instead of conversation reactions.
std::optional<ReactionMatch> find_best_reaction(const StepContext& context, const Player& player,
                                                const EntityDefinition& npc,
                                                bool is_overhead = false);

// Records `match` in the reaction history of `npc`, and sets `match.event` as the topic that
// scripts query.
void begin_reaction(ScriptTransaction& transaction, const EntityDefinition& npc,
                    const ReactionMatch& match);

// Shows an overhead reaction of one NPC near `player`, unless the cooldown is active or `player` is
// in a conversation. Must be called periodically for each player.
void try_show_overhead_reaction(const StepContext& context, Player& player);

}  // namespace hearsay::sim
