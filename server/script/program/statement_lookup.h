#pragma once

#include "server/script/program/program.h"

namespace hearsay::script {

// Fills `node.indexes`, and sets `anchor_statement` and `next_non_line` on each statement of
// `node`.
void index_statements(Node& node);

// Sets `has_duplicates` on each untagged line whose text also occurs elsewhere in the same dialog
// file or, for Yarn, in any Yarn node. Must be called after all scripts are compiled.
void mark_duplicate_lines(Program& program);

// Points `reference` at `address`, and stores the context that is needed to find that statement
// again after an edit.
void set_statement_reference(StatementReference& reference, const Program& program,
                             Address address);

// The statement that a `StatementReference` resolves to.
struct LookupResult {
  Address address;
  // If false, a script edit has removed the statement, and `address` is the replacement statement.
  bool is_exact = true;
};

// Finds the statement of `reference` in `program`, which may have been edited. The search tries the
// original node, the other nodes of the dialog (or all Yarn nodes), the successor of the previous
// statement, and then the position between the same two commands. `entry` is the script's first
// node. Returns `std::nullopt` if every attempt fails.
std::optional<LookupResult> resolve_statement_reference(const Program& program, NodeId entry,
                                                        const StatementReference& reference);

// Returns the address of the statement `id` in `node`, or `std::nullopt` if there is none.
inline std::optional<Address> find_statement(const Program& program, NodeId node, LineId id) {
  const auto& indexes = program.nodes[node].indexes;
  const auto it = indexes.find(id);
  return it == indexes.end() ? std::nullopt : std::optional{Address{node, it->second}};
}

// Returns the address stored in `reference`, which an edit may have invalidated.
inline Address get_saved_address(const StatementReference& reference) {
  return {NodeId{reference.node_index}, reference.statement_index};
}

// Returns whether the statement of `reference` is still at its saved address in `program`.
inline bool is_at_saved_address(const Program& program, const StatementReference& reference) {
  const Address address = get_saved_address(reference);
  return program.nodes.has_id(address.node) &&
         address.index < program.nodes[address.node].statements.size() &&
         program[address].id == reference.line &&
         program.nodes[address.node].name == reference.node;
}

}  // namespace hearsay::script
