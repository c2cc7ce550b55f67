#pragma once

#include "server/script/analysis/lints.h"
#include "server/script/analysis/traversal.h"

namespace hearsay::script {

// Warns about each reward that a player can collect repeatedly from `entry_points`, without paying
// and without passing a condition that the script itself can make false.
void lint_reward_loops(const Program& program, const ControlFlowGraph& flow_graph,
                       std::span<const EntryPoint> entry_points, Diagnostics& diagnostics);

}  // namespace hearsay::script
