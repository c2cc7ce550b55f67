#pragma once

// Functions that traverse a program without running it.

#include <functional>
#include <string>
#include <vector>

#include "server/script/analysis/graph.h"
#include "server/script/program/program.h"

namespace hearsay::script {

using ExpressionVisitor = std::function<void(const Expression&)>;

// Calls `visitor` on `expression`, or on each expression of `statement`, and on all subexpressions,
// in preorder.
void for_each_expression(const Expression& expression, const ExpressionVisitor& visitor);
void for_each_expression(const Statement& statement, const ExpressionVisitor& visitor);

// Returns whether evaluating `expression` can generate a random number, including through a smart
// variable.
bool uses_rng(const Expression& expression, const Program& program);

// Returns the trait of the signature that `expression` calls, or `Trait::none` if `expression` is
// not a call.
Trait get_trait(const Expression& expression, const Program& program);

// Returns the name of the command, function or variable in `expression` that requires a player, or
// an empty string if there is none. Operands are not examined.
std::string find_player_dependency(const Expression& expression, const Program& program);

// Returns whether `statement` calls a command or function that has `trait`.
bool has_trait(const Statement& statement, Trait trait, const Program& program);

// Returns the statements that can follow `address`, in this conversation or a later one. A detour
// leads both to its target node and to the next statement. A computed target is omitted.
std::vector<Address> get_successor_addresses(const Program& program, Address address);

// A mapping from the statements of a program to the vertex indices of a graph.
class ControlFlowGraph {
 public:
  explicit ControlFlowGraph(const Program& program);

  [[nodiscard]] std::uint32_t get_vertex(Address address) const {
    return first_vertex_[address.node] + address.index;
  }
  [[nodiscard]] const std::vector<Address>& get_addresses() const { return addresses_; }

  // Returns a graph with an edge from each statement's address to each address in
  // `get_edge_targets(address)`.
  [[nodiscard]] Graph build_graph(
      const std::function<std::vector<Address>(Address)>& get_edge_targets) const;

 private:
  IdVector<NodeId, std::uint32_t> first_vertex_;
  std::vector<Address> addresses_;
};

}  // namespace hearsay::script
