#pragma once

#include <optional>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file implements the behaviour tree interpreter.

// The node limit of one run. A tree that exceeds the limit without suspending is stopped.
inline constexpr int max_nodes_per_run = 1000;

// Returns the tick at which the behaviour tree of `npc` is next due. Returns nullopt if the tree is
// blocked only on the NPC's task, or will never run again.
std::optional<Ticks> get_tree_due_tick(const NpcState& npc);

// Runs the behaviour tree of `npc` until the tree suspends.
void run_behaviour_tree(const StepContext& context, BodyId npc);

}  // namespace hearsay::sim
