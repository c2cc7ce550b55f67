#pragma once

#include <unordered_map>

#include "server/script/yarn/expressions.h"
#include "server/script/yarn/line_table.h"

namespace hearsay::script::yarn {

// Maps each `once` condition to its index in `OnceFlags`.
using OnceIndexes = std::unordered_map<const Condition*, std::size_t>;

// Adds each `once` condition in `nodes` to the program's `once_flags`, and returns their indexes.
// Reports duplicate names to `compilation`.
OnceIndexes register_once_conditions(std::span<const NodeSyntax> nodes, Compilation& compilation);

// The state shared by the compilation of all nodes.
struct NodeCompileContext {
  Compilation& compilation;
  TypeTable& types;
  LineTable& line_table;
  const OnceIndexes& once_indexes;
};

// Compiles `syntax` into the node `id`. A group member is also added as a candidate to the `Select`
// statement of `selector_node`.
void compile_node(const NodeSyntax& syntax, NodeId id, std::optional<NodeId> selector_node,
                  const NodeCompileContext& context);

}  // namespace hearsay::script::yarn
