#include "server/script/analysis/reward_loop_lint.h"

#include <algorithm>
#include <set>

namespace hearsay::script {
namespace {

// The control-flow edges of a program that a player can follow any number of times.
class RepeatableEdges {
 public:
  RepeatableEdges(const Program& program, const ControlFlowGraph& flow_graph) : program_{program} {
    for (const Address address : flow_graph.get_addresses()) {
      for_each_expression(program[address], [&](const Expression& expression) {
        if (expression.kind == Expression::Kind::assign) {
          assigned_variables_.emplace(program.nodes[address.node].file,
                                      std::get<std::string>(expression.value));
        }
        const Trait trait = get_trait(expression, program);
        if (trait == Trait::has_cost || trait == Trait::disables_entity) {
          bounded_nodes_.insert(address.node);
        }
      });
    }
  }

  [[nodiscard]] bool is_bounded(NodeId node) const { return bounded_nodes_.contains(node); }

  [[nodiscard]] std::vector<Address> get_successors(Address address) const {
    const Statement& statement = program_[address];
    if (has_trait(statement, Trait::has_cost, program_)) {
      return {};
    }

    if (const auto* line = std::get_if<Line>(&statement.action);
        line != nullptr && can_become_false(line->condition, address)) {
      const bool can_block_later_lines =
          line->kind != Line::Kind::option && (line->jump || line->ends_conversation);
      return can_block_later_lines ? std::vector<Address>{}
                                   : std::vector{get_next_address(address)};
    }
    if (const auto* branch = std::get_if<Branch>(&statement.action);
        branch != nullptr && can_become_false(branch->condition, address)) {
      const Address end{address.node, branch->end};
      return has_exit_between(address, end) ? std::vector<Address>{} : std::vector{end};
    }

    std::vector<Address> next_addresses = get_successor_addresses(program_, address);
    if (const auto* group = std::get_if<Select>(&statement.action)) {
      for (const Candidate& candidate : group->candidates) {
        if (can_become_false(candidate.condition, candidate.start)) {
          std::erase(next_addresses, candidate.start);
        }
      }
    }
    return next_addresses;
  }

  [[nodiscard]] bool is_unguarded_reward(Address address) const {
    const Line* line = program_.find_line(address);
    return has_trait(program_[address], Trait::gives_reward, program_) &&
           !is_bounded(address.node) &&
           (line == nullptr || !can_become_false(line->condition, address));
  }

 private:
  [[nodiscard]] bool can_become_false(const std::optional<Expression>& condition,
                                      Address address) const {
    return condition && can_become_false(*condition, address);
  }

  // Returns whether `condition` reads a smart variable or a variable that its own file sets, or
  // calls a function on named content, such as the player's visits or items.
  [[nodiscard]] bool can_become_false(const Expression& condition, Address address) const {
    bool result = false;
    for_each_expression(condition, [&](const Expression& expression) {
      if (expression.kind == Expression::Kind::variable) {
        result = result ||
                 (expression.declaration && program_.variables[*expression.declaration].formula) ||
                 assigned_variables_.contains(
                     {program_.nodes[address.node].file, std::get<std::string>(expression.value)});
      } else if (expression.kind == Expression::Kind::call) {
        const auto& parameters = program_.get_signature(expression).parameters;
        result = result || (!parameters.empty() && parameters[0].type >= Type::item);
      }
    });
    return result;
  }

  [[nodiscard]] bool has_exit_between(Address from, Address to) const {
    for (; from != to; from = get_next_address(from)) {
      const auto* jump = std::get_if<Jump>(&program_[from].action);
      if (std::holds_alternative<Return>(program_[from].action) ||
          (jump != nullptr && !jump->is_detour)) {
        return true;
      }
    }
    return false;
  }

  const Program& program_;
  // The variables that the scripts assign, as pairs of file name and variable name.
  std::set<std::pair<std::string_view, std::string_view>> assigned_variables_;
  std::set<NodeId> bounded_nodes_;
};

}  // namespace

void lint_reward_loops(const Program& program, const ControlFlowGraph& flow_graph,
                       std::span<const EntryPoint> entry_points, Diagnostics& diagnostics) {
  const RepeatableEdges edges{program, flow_graph};
  const Graph graph =
      flow_graph.build_graph([&](Address address) { return edges.get_successors(address); });

  // A Yarn script restarts in each conversation, whereas a dialog repeats only where it has a
  // cycle.
  std::vector<std::uint32_t> restart_vertices;
  for (const auto [node, is_guarded] : entry_points) {
    if (program.nodes[node].is_yarn && !is_guarded && !edges.is_bounded(node)) {
      restart_vertices.push_back(flow_graph.get_vertex({node}));
    }
  }
  const std::vector<bool> is_replayed = find_reachable_vertices(graph, restart_vertices);
  const StronglyConnectedComponents components = find_strongly_connected_components(graph);

  for (const Address address : flow_graph.get_addresses()) {
    const std::uint32_t vertex = flow_graph.get_vertex(address);
    if ((is_replayed[vertex] || components.is_on_cycle(vertex)) &&
        edges.is_unguarded_reward(address)) {
      diagnostics.add_warning(
          program.get_location(address),
          "this reward can be farmed; guard it with a variable that it sets, or with once");
    }
  }
}

}  // namespace hearsay::script
