#include "server/script/analysis/guard_analysis.h"

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/guard_effects.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"

namespace hearsay::script {
namespace {

// The maximum number of statements that one search visits. A search that exceeds this limit stops
// and conservatively reports a match.
constexpr std::size_t max_searched_statements = 10'000;

using ExpressionPredicate = std::function<bool(const Expression&)>;

const Expression* get_assignment(const Statement& statement) {
  const auto* command = std::get_if<ExpressionStatement>(&statement.action);
  return command != nullptr && command->action.kind == Expression::Kind::assign ? &command->action
                                                                                : nullptr;
}

bool has_matching_expression(const Statement& statement, const ExpressionPredicate& matches) {
  bool has_match = false;
  for_each_expression(statement, [&](const Expression& subexpression) {
    has_match = has_match || matches(subexpression);
  });
  return has_match;
}

// Returns whether any subexpression of `expression` satisfies `matches`. The formulas of the smart
// variables that `expression` reads are also searched.
bool has_operand(const Program& program, const Expression& expression,
                 const ExpressionPredicate& matches) {
  std::set<VariableId> expanded_variables;
  bool has_match = false;
  for (std::vector pending{&expression}; !pending.empty() && !has_match;) {
    const Expression* current = pending.back();
    pending.pop_back();
    for_each_expression(*current, [&](const Expression& subexpression) {
      has_match = has_match || matches(subexpression);
      if (subexpression.declaration && program.variables[*subexpression.declaration].formula &&
          expanded_variables.insert(*subexpression.declaration).second) {
        pending.push_back(&*program.variables[*subexpression.declaration].formula);
      }
    });
  }
  return has_match;
}

bool is_plain_assignment(const Expression& subexpression) {
  return subexpression.kind == Expression::Kind::assign &&
         !std::get<std::string>(subexpression.value).starts_with(OnceFlags::prefix);
}

bool is_option_at(const Program& program, Address address) {
  const Line* line = program.find_line(address);
  return line != nullptr && line->kind == Line::Kind::option;
}

// Returns, for each node, whether a detour to that node can end without returning to the caller.
IdVector<NodeId, std::uint8_t> find_nodes_that_can_exit(const Program& program) {
  IdVector<NodeId, std::uint8_t> can_exit;
  IdVector<NodeId, std::vector<NodeId>> callers;
  can_exit.resize(program.nodes.size());
  callers.resize(program.nodes.size());

  std::vector<NodeId> pending_nodes;
  for (NodeId node{}; program.nodes.has_id(node); node = increment_id(node)) {
    for (const Statement& statement : program.nodes[node].statements) {
      const auto* jump = std::get_if<Jump>(&statement.action);
      const auto* exit = std::get_if<Return>(&statement.action);
      if (jump != nullptr && jump->is_detour && std::holds_alternative<NodeId>(jump->target)) {
        callers[std::get<NodeId>(jump->target)].push_back(node);
      } else if (jump != nullptr || (exit != nullptr && exit->ends_conversation)) {
        pending_nodes.push_back(node);
      } else if (const auto* group = std::get_if<Select>(&statement.action)) {
        for (const Candidate& candidate : group->candidates) {
          callers[candidate.start.node].push_back(node);
        }
      }
    }
  }

  while (!pending_nodes.empty()) {
    const NodeId node = pending_nodes.back();
    pending_nodes.pop_back();
    if (std::exchange(can_exit[node], 1) == 0) {
      pending_nodes.insert(pending_nodes.end(), callers[node].begin(), callers[node].end());
    }
  }
  return can_exit;
}

// Computes the `GuardExtent` of each statement in one node.
class ExtentAnalyzer {
 public:
  ExtentAnalyzer(const Program& program, NodeId node,
                 const IdVector<NodeId, std::uint8_t>& can_exit)
      : program_{program}, node_{node}, can_exit_{can_exit}, totals_(1) {
    for (const Statement& statement : program.nodes[node].statements) {
      totals_.push_back(add_statement(totals_.back(), statement));
    }
  }

  [[nodiscard]] GuardExtent compute_extent(std::uint32_t index) const {
    const Address address{node_, index};
    const Statement& statement = program_[address];
    const Expression* expression = get_guard_expression(program_, address);
    if (expression == nullptr || !program_.nodes[node_].records_guards) {
      return {};
    }

    if (const auto* branch = std::get_if<Branch>(&statement.action)) {
      return classify_block(index, branch->end);
    }
    if (const auto* label = std::get_if<Label>(&statement.action)) {
      return classify_candidate(label->candidate.value().selection);
    }
    if (const Expression* assignment = get_assignment(statement)) {
      const bool is_copy = has_operand(program_, *expression, [&](const Expression& subexpression) {
        return (subexpression.kind == Expression::Kind::variable &&
                subexpression.value != assignment->value) ||
               subexpression.kind == Expression::Kind::call;
      });
      return is_copy ? classify_block(index, index + 1) : GuardExtent{};
    }
    return is_option_at(program_, address) ? classify_option(address)
                                           : classify_block(index, index + 1);
  }

 private:
  // Prefix sums of statement counts, from the start of the node.
  struct Totals {
    int exit_count = 0;
    int return_count = 0;
    int assignment_count = 0;
    int step_end_count = 0;
  };

  [[nodiscard]] Totals add_statement(Totals totals, const Statement& statement) const {
    std::visit(Overloaded{[&](const Line& line) {
                            totals.exit_count += line.jump && !is_yarn() ? 1 : 0;
                            totals.exit_count += line.ends_conversation ? 1 : 0;
                            totals.step_end_count += is_yarn() ? 1 : 0;
                          },
                          [&](const Jump& jump) {
                            const auto* target = std::get_if<NodeId>(&jump.target);
                            const bool always_returns =
                                jump.is_detour && target != nullptr && can_exit_[*target] == 0;
                            ++(always_returns ? totals.step_end_count : totals.exit_count);
                          },
                          [&](Return exit) {
                            ++(exit.ends_conversation ? totals.exit_count : totals.return_count);
                          },
                          [&](const Wait& /*wait*/) { ++totals.step_end_count; },
                          [](const auto& /*other*/) {}},
               statement.action);
    totals.assignment_count += has_matching_expression(statement, is_plain_assignment) ? 1 : 0;
    totals.step_end_count += has_trait(statement, Trait::suspends, program_) ? 1 : 0;
    return totals;
  }

  [[nodiscard]] bool is_yarn() const { return program_.nodes[node_].is_yarn; }

  [[nodiscard]] GuardExtent classify_block(std::uint32_t start, std::uint32_t end) const {
    const auto has_any = [&](int Totals::* count) {
      return totals_[end].*count > totals_[start].*count;
    };
    GuardExtent extent{GuardExtent::Kind::none, has_any(&Totals::assignment_count), end};
    if (has_any(&Totals::exit_count)) {
      extent.kind = GuardExtent::Kind::conversation;
    } else if (has_any(&Totals::return_count)) {
      extent.kind = GuardExtent::Kind::node;
    } else if (extent.has_assignments || has_any(&Totals::step_end_count)) {
      extent.kind = GuardExtent::Kind::block;
    }
    return extent;
  }

  // Returns the index at which a Yarn selection or option group ends. `address` is the statement
  // after the selection or options, which is normally a `Goto` to that index.
  [[nodiscard]] std::uint32_t get_group_end(Address address) const {
    const auto* goto_statement = std::get_if<Goto>(&program_[address].action);
    return goto_statement != nullptr ? goto_statement->index : address.index;
  }

  [[nodiscard]] GuardExtent classify_option(Address option) const {
    Address end = option;
    while (is_option_at(program_, end)) {
      end = get_next_address(end);
    }
    return classify_block(get_rewind_address(program_, option).index, get_group_end(end));
  }

  [[nodiscard]] GuardExtent classify_candidate(Address selection) const {
    if (selection.node == node_) {
      return classify_block(selection.index, get_group_end(get_next_address(selection)));
    }
    GuardExtent extent = classify_block(0, static_cast<std::uint32_t>(totals_.size() - 1));
    extent.kind = can_exit_[selection.node] != 0 ? GuardExtent::Kind::conversation : extent.kind;
    return extent;
  }

  const Program& program_;
  NodeId node_;
  const IdVector<NodeId, std::uint8_t>& can_exit_;
  std::vector<Totals> totals_;  // Element N covers the statements before index N.
};

void collect_disabled_entities(Program& program, const Statement& statement) {
  for_each_expression(statement, [&](const Expression& subexpression) {
    const Trait trait = get_trait(subexpression, program);
    if (trait == Trait::disables_entity &&
        subexpression.operands.at(0).kind == Expression::Kind::constant) {
      program.disabled_entities.insert(to_text(subexpression.operands[0].value));
    } else if (trait == Trait::disables_entity ||
               (trait == Trait::opaque &&
                program.get_signature(subexpression).result == Type::no_value)) {
      program.disabled_entities.insert("");
    }
  });
}

std::vector<Address> list_successors(const Program& program, Address address) {
  std::vector<Address> next_addresses = get_successor_addresses(program, address);
  for_each_expression(program[address], [&](const Expression& subexpression) {
    if (get_trait(subexpression, program) == Trait::suspends) {
      if (const auto script = program.scripts.find(to_text(subexpression.operands.at(0).value));
          script != program.scripts.end()) {
        next_addresses.push_back({script->second});
      }
    }
  });
  return next_addresses;
}

// Searches the statements that are reachable from `pending_addresses`, and returns whether one
// matches. `expand` returns the successors to visit, or `std::nullopt` for a match. A computed jump
// also counts as a match.
bool search_statements(const Program& program, std::vector<Address> pending_addresses,
                       const std::function<std::optional<std::vector<Address>>(Address)>& expand) {
  std::set<std::pair<NodeId, std::uint32_t>> visited;
  while (!pending_addresses.empty()) {
    const Address address = pending_addresses.back();
    pending_addresses.pop_back();
    if (!visited.emplace(address.node, address.index).second) {
      continue;
    }

    const auto* jump = std::get_if<Jump>(&program[address].action);
    const auto next_addresses = expand(address);
    if (!next_addresses || visited.size() > max_searched_statements ||
        (jump != nullptr && std::holds_alternative<Expression>(jump->target))) {
      return true;
    }
    pending_addresses.insert(pending_addresses.end(), next_addresses->begin(),
                             next_addresses->end());
  }
  return false;
}

// Tests whether an expression reads or writes one input of a guard.
class InputMatcher {
 public:
  InputMatcher(const Program& program, const GuardInput& input) : program_{program}, input_{input} {
    if (input.name.get_text().starts_with(enabled_variable_prefix)) {
      subjects_.emplace_back(input.name.get_text().substr(enabled_variable_prefix.size()));
    }
    if (input.arguments) {
      std::ranges::copy_if(
          *input.arguments, std::back_inserter(subjects_),
          [](const Value& argument) { return std::holds_alternative<std::string>(argument); });
      const Signature* signature = find_signature(program.signatures, input.name, false);
      is_opaque_ = signature != nullptr && signature->trait == Trait::opaque;
    }
  }

  [[nodiscard]] bool is_read_by(const Expression& subexpression) const {
    if (subexpression.kind == Expression::Kind::call) {
      return input_.arguments && input_.name == program_.get_signature(subexpression).name &&
             (subjects_.empty() || has_subject_operand(subexpression, false));
    }
    return subexpression.kind == Expression::Kind::variable && !input_.arguments &&
           input_.name == to_text(subexpression.value);
  }

  // Returns whether `subexpression` may change `input_`. A command is assumed to change a
  // function's result if both refer to the same item, quest or entity.
  [[nodiscard]] bool is_written_by(const Expression& subexpression) const {
    if (subexpression.kind == Expression::Kind::assign) {
      return is_opaque_ || (!input_.arguments && input_.name == to_text(subexpression.value));
    }
    if (subexpression.kind != Expression::Kind::call) {
      return false;
    }
    const Signature& signature = program_.get_signature(subexpression);
    return signature.result == Type::no_value && signature.trait != Trait::cosmetic &&
           (signature.trait == Trait::opaque || has_subject_operand(subexpression, true));
  }

 private:
  // Returns whether a constant operand of `call` is in `subjects_`. If `includes_computed` is true,
  // a non-constant first operand also matches.
  [[nodiscard]] bool has_subject_operand(const Expression& call, bool includes_computed) const {
    return !subjects_.empty() && std::ranges::any_of(call.operands, [&](const Expression& operand) {
      return operand.kind == Expression::Kind::constant
                 ? std::ranges::count(subjects_, operand.value) > 0
                 : includes_computed && &operand == call.operands.data();
    });
  }

  const Program& program_;
  const GuardInput& input_;
  std::vector<Value> subjects_;
  bool is_opaque_ = false;
};

// Returns the successors of `address` that do not depend on the condition at `address`.
std::vector<Address> list_independent_successors(const Program& program, Address address) {
  const GuardExtent extent = program[address].extent;
  if (is_option_at(program, address)) {
    return {get_next_address(address)};
  }
  return extent.kind <= GuardExtent::Kind::block && extent.end > address.index
             ? std::vector<Address>{{address.node, extent.end}}
             : std::vector<Address>{};
}

}  // namespace

void analyze_guards(Program& program) {
  const auto can_exit = find_nodes_that_can_exit(program);
  for (NodeId node{}; program.nodes.has_id(node); node = increment_id(node)) {
    const ExtentAnalyzer analyzer{program, node, can_exit};
    for (std::uint32_t index = 0; Statement & statement : program.nodes[node].statements) {
      statement.extent = analyzer.compute_extent(index++);
      collect_disabled_entities(program, statement);
    }
  }
}

const Expression* get_guard_expression(const Program& program, Address address) {
  const auto get_condition = [](const auto& owner) {
    return owner.condition ? &*owner.condition : nullptr;
  };
  return std::visit<const Expression*>(
      Overloaded{[&](const Line& line) { return get_condition(line); },
                 [](const Branch& branch) { return &branch.condition; },
                 [](const Jump& jump) { return std::get_if<Expression>(&jump.target); },
                 [](const ExpressionStatement& command) {
                   return is_plain_assignment(command.action) ? command.action.operands.data()
                                                              : nullptr;
                 },
                 [&](const Label& label) -> const Expression* {
                   if (!label.candidate) {
                     return nullptr;
                   }
                   const auto& group = std::get<Select>(program[label.candidate->selection].action);
                   return get_condition(group.candidates[label.candidate->index]);
                 },
                 [](const auto& /*other*/) { return nullptr; }},
      program[address].action);
}

Address get_rewind_address(const Program& program, Address address) {
  if (const auto* label = std::get_if<Label>(&program[address].action)) {
    return label->candidate.value().selection;
  }
  while (address.index > 0 && is_option_at(program, address) &&
         is_option_at(program, {address.node, address.index - 1})) {
    --address.index;
  }
  return address;
}

bool can_write_untested(const Program& program, const GuardInput& input,
                        std::span<const Address> starts) {
  const InputMatcher matcher{program, input};
  const auto expand = [&](Address address) -> std::optional<std::vector<Address>> {
    const Statement& statement = program[address];
    const Expression* condition =
        get_assignment(statement) == nullptr ? get_guard_expression(program, address) : nullptr;
    if (condition != nullptr &&
        has_operand(program, *condition, std::bind_front(&InputMatcher::is_read_by, &matcher))) {
      return list_independent_successors(program, address);
    }
    if (has_matching_expression(statement,
                                std::bind_front(&InputMatcher::is_written_by, &matcher)) ||
        std::ranges::count(program.nodes[address.node].visit_counters, input.name.get_text()) > 0) {
      return std::nullopt;
    }
    return list_successors(program, address);
  };
  return search_statements(program, {starts.begin(), starts.end()}, expand);
}

bool can_reach_exchange(const Program& program, Address start) {
  const auto is_exchange_call = [&](const Expression& subexpression) {
    return subexpression.kind == Expression::Kind::call &&
           program.get_signature(subexpression).result == Type::no_value &&
           is_exchange(program.get_signature(subexpression));
  };
  return search_statements(program, {start}, [&](Address current) {
    return has_matching_expression(program[current], is_exchange_call)
               ? std::nullopt
               : std::optional{list_successors(program, current)};
  });
}

bool is_tested_later(const Program& program, Address address) {
  std::set<Value> assigned_names;
  for (Address current = address; current.index < program[address].extent.end;
       current = get_next_address(current)) {
    for_each_expression(program[current], [&](const Expression& subexpression) {
      if (is_plain_assignment(subexpression)) {
        assigned_names.insert(subexpression.value);
      }
    });
  }

  const auto is_assigned = [&](const Expression& subexpression) {
    return subexpression.kind == Expression::Kind::variable &&
           assigned_names.contains(subexpression.value);
  };
  const auto expand = [&](Address current) -> std::optional<std::vector<Address>> {
    const Expression* expression = get_guard_expression(program, current);
    if (current != address && expression != nullptr &&
        has_operand(program, *expression, is_assigned)) {
      return std::nullopt;
    }
    return list_successors(program, current);
  };
  return search_statements(program, {address}, expand);
}

}  // namespace hearsay::script
