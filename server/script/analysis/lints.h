#pragma once

// Warnings about scripts that compile but are probably incorrect.

#include "server/script/program/program.h"

namespace hearsay::script {

// The minimum line length, in characters, that causes a warning.
inline constexpr int long_line_threshold = 165;

// Adds a warning to `diagnostics` if the literal text of `pattern` has at least
// `long_line_threshold` characters.
void warn_if_long(const Pattern& pattern, const SourceLocation& position, Diagnostics& diagnostics);

// A node at which a conversation can begin.
struct EntryPoint {
  NodeId node{};
  bool is_guarded = false;  // True if the entity that runs the script has a condition.
};

// Returns the probable entry points of scripts that are compiled without a world: each dialog, the
// first Yarn node, the node "Start", and each node that no other node leads to.
std::vector<EntryPoint> infer_entry_points(const Program& program);

// A condition that is defined outside any script, such as in an entity's properties.
struct ExternalCondition {
  const Expression* condition = nullptr;
  SourceLocation position;
};

// Adds warnings to `diagnostics` for nodes that are unreachable from `entry_points`, variables that
// a script or `conditions` reads but no script sets, loops that display no line, and rewards that
// can be farmed.
void lint_program(const Program& program, std::span<const EntryPoint> entry_points,
                  std::span<const ExternalCondition> conditions, Diagnostics& diagnostics);

}  // namespace hearsay::script
