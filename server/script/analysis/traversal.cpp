#include "server/script/analysis/traversal.h"

#include <algorithm>

#include "server/script/program/values.h"

namespace hearsay::script {
namespace {

std::vector<Address> get_line_successors(const Program& program, Address address) {
  const Line& line = *program.find_line(address);
  if (!line.jump) {
    return {get_next_address(address)};
  }
  const Line* next_line = program.find_line(get_next_address(address));
  const bool leads_to_option = next_line != nullptr && next_line->kind == Line::Kind::option;
  if (line.condition || (leads_to_option && line.kind != Line::Kind::silent)) {
    return {*line.jump, get_next_address(address)};
  }
  return {*line.jump};
}

}  // namespace

void for_each_expression(const Expression& expression, const ExpressionVisitor& visitor) {
  visitor(expression);
  for (const Expression& operand : expression.operands) {
    for_each_expression(operand, visitor);
  }
}

void for_each_expression(const Statement& statement, const ExpressionVisitor& visitor) {
  const auto visit_expression = [&](const Expression& expression) {
    for_each_expression(expression, visitor);
  };
  const auto visit_condition = [&](const auto& owner) {
    if (owner.condition) {
      visit_expression(*owner.condition);
    }
  };

  std::visit(
      Overloaded{
          [&](const Line& line) {
            visit_condition(line);
            std::ranges::for_each(line.values, visit_expression);
            std::ranges::for_each(line.actions, visit_expression);
          },
          [&](const ExpressionStatement& command) { visit_expression(command.action); },
          [&](const Branch& branch) { visit_expression(branch.condition); },
          [&](const Select& group) { std::ranges::for_each(group.candidates, visit_condition); },
          [&](const Jump& jump) {
            if (const auto* target = std::get_if<Expression>(&jump.target)) {
              visit_expression(*target);
            }
          },
          [&](const Wait& wait) { visit_expression(wait.seconds); }, [](const auto& /*other*/) {}},
      statement.action);
}

bool uses_rng(const Expression& expression, const Program& program) {
  return get_trait(expression, program) == Trait::uses_rng ||
         (expression.declaration && program.variables[*expression.declaration].is_random) ||
         std::ranges::any_of(expression.operands,
                             [&](const Expression& operand) { return uses_rng(operand, program); });
}

Trait get_trait(const Expression& expression, const Program& program) {
  return expression.kind == Expression::Kind::call ? program.get_signature(expression).trait
                                                   : Trait::none;
}

std::string find_player_dependency(const Expression& expression, const Program& program) {
  if (expression.kind == Expression::Kind::call && program.get_signature(expression).needs_player) {
    return std::string{program.get_signature(expression).name};
  }
  const bool is_variable =
      expression.kind == Expression::Kind::variable || expression.kind == Expression::Kind::assign;
  return is_variable && get_variable_scope(to_text(expression.value)) != Scope::world
             ? to_text(expression.value)
             : "";
}

bool has_trait(const Statement& statement, Trait trait, const Program& program) {
  bool has_match = false;
  for_each_expression(statement, [&](const Expression& expression) {
    has_match = has_match || get_trait(expression, program) == trait;
  });
  return has_match;
}

std::vector<Address> get_successor_addresses(const Program& program, Address address) {
  using Addresses = std::vector<Address>;
  return std::visit(
      Overloaded{
          [&](const Line& /*line*/) { return get_line_successors(program, address); },
          [&](Goto goto_statement) { return Addresses{{address.node, goto_statement.index}}; },
          [&](const Branch& branch) {
            return Addresses{get_next_address(address), branch.else_target};
          },
          [&](const Select& group) {
            Addresses targets;
            for (const Candidate& candidate : group.candidates) {
              targets.push_back(candidate.start);
            }
            if (std::ranges::all_of(group.candidates, [](const Candidate& candidate) {
                  return candidate.condition.has_value();
                })) {
              targets.push_back(get_next_address(address));
            }
            return targets;
          },
          [&](const Jump& jump) {
            Addresses targets;
            if (const auto* node = std::get_if<NodeId>(&jump.target)) {
              targets.push_back({*node});
            }
            if (jump.is_detour) {
              targets.push_back(get_next_address(address));
            }
            return targets;
          },
          [](EndOfState /*statement*/) { return Addresses{}; },
          [](Return /*statement*/) { return Addresses{}; },
          [&](const auto& /*other*/) { return Addresses{get_next_address(address)}; }},
      program[address].action);
}

ControlFlowGraph::ControlFlowGraph(const Program& program) {
  for (NodeId node{}; program.nodes.has_id(node); node = increment_id(node)) {
    first_vertex_.push_back(static_cast<std::uint32_t>(addresses_.size()));
    for (std::uint32_t index = 0; index < program.nodes[node].statements.size(); ++index) {
      addresses_.push_back({node, index});
    }
  }
}

Graph ControlFlowGraph::build_graph(
    const std::function<std::vector<Address>(Address)>& get_edge_targets) const {
  Graph result(addresses_.size());
  for (const Address from : addresses_) {
    for (const Address to : get_edge_targets(from)) {
      result[get_vertex(from)].push_back(get_vertex(to));
    }
  }
  return result;
}

}  // namespace hearsay::script
