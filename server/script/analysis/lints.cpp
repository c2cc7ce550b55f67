#include "server/script/analysis/lints.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "server/script/analysis/reward_loop_lint.h"
#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

// Returns whether `node` has statements to execute. A Yarn node with only its start and end
// statements contains only declarations.
bool has_executable_statements(const Node& node) {
  return !node.is_yarn || node.statements.size() > 2 ||
         std::holds_alternative<Select>(node.statements[0].action);
}

bool has_computed_jump(const Program& program, const ControlFlowGraph& flow_graph) {
  return std::ranges::any_of(flow_graph.get_addresses(), [&](Address address) {
    const auto* jump = std::get_if<Jump>(&program[address].action);
    return jump != nullptr && std::holds_alternative<Expression>(jump->target);
  });
}

void lint_unreachable_nodes(const Program& program, const ControlFlowGraph& flow_graph,
                            std::span<const EntryPoint> entry_points, Diagnostics& diagnostics) {
  std::vector<std::uint32_t> starts;
  for (const EntryPoint& entry_point : entry_points) {
    starts.push_back(flow_graph.get_vertex({entry_point.node}));
  }

  // An unreachable dialog gets one warning, instead of one for each state.
  const bool may_reach_any_node = has_computed_jump(program, flow_graph);
  const Graph graph = flow_graph.build_graph(
      [&](Address address) { return get_successor_addresses(program, address); });
  const std::vector<bool> is_reachable_from_entry_point = find_reachable_vertices(graph, starts);
  for (const auto& [name, node] : program.scripts) {
    const bool is_yarn = program.nodes[node].is_yarn;
    if (!is_reachable_from_entry_point[flow_graph.get_vertex({node})] &&
        has_executable_statements(program.nodes[node]) && !(is_yarn && may_reach_any_node)) {
      diagnostics.add_warning(program.get_location({node}),
                              fmt::format("nothing leads to the {} {}", is_yarn ? "node" : "dialog",
                                          quote_string(name)));
    }
    starts.push_back(flow_graph.get_vertex({node}));
  }

  const std::vector<bool> is_reached = find_reachable_vertices(graph, starts);
  for (NodeId id{}; program.nodes.has_id(id); id = increment_id(id)) {
    const std::string& name = program.nodes[id].name;
    const bool has_entry = program.scripts.contains(name.substr(0, name.find('/')));
    if (!program.nodes[id].is_yarn && has_entry && !is_reached[flow_graph.get_vertex({id})]) {
      diagnostics.add_warning(program.get_location({id}),
                              fmt::format("nothing leads to the state {}",
                                          quote_string(name.substr(name.find('/') + 1))));
    }
  }
}

class VariableUses {
 public:
  explicit VariableUses(const Program& program) : program_{program} {}

  // Records a read or write of a variable in `expression`. `file` distinguishes the dialog-scoped
  // variables of different dialogs.
  void record_use(const Expression& expression, std::string_view file,
                  const std::function<SourceLocation()>& locate) {
    const auto* name = std::get_if<std::string>(&expression.value);
    if (expression.kind != Expression::Kind::variable &&
        expression.kind != Expression::Kind::assign) {
      return;
    }
    const VariableKey key{get_variable_scope(*name) == Scope::dialog ? file : "", *name};
    if (expression.kind == Expression::Kind::assign ||
        (expression.declaration && program_.variables[*expression.declaration].is_declared)) {
      assigned_variables_.insert(key);
    } else if (!first_reads_.contains(key)) {
      first_reads_[key] = locate();
    }
  }

  void report_unset_variables(Diagnostics& diagnostics) const {
    for (const auto& [key, position] : first_reads_) {
      if (assigned_variables_.contains(key)) {
        continue;
      }
      std::vector<std::string_view> assigned_names;
      for (const auto& [file, name] : assigned_variables_) {
        if (file.empty() || file == position.file) {
          assigned_names.push_back(name);
        }
      }
      diagnostics.add_warning(position,
                              fmt::format("{} is read but never set{}", quote_string(key.second),
                                          format_suggestion_from_list(key.second, assigned_names)));
    }
  }

 private:
  using VariableKey = std::pair<std::string_view, std::string_view>;

  const Program& program_;
  std::set<VariableKey> assigned_variables_;
  std::map<VariableKey, SourceLocation> first_reads_;
};

void lint_unset_variables(const Program& program, const ControlFlowGraph& flow_graph,
                          std::span<const ExternalCondition> conditions, Diagnostics& diagnostics) {
  VariableUses uses{program};
  for (const Address address : flow_graph.get_addresses()) {
    for_each_expression(program[address], [&](const Expression& expression) {
      uses.record_use(expression, program.nodes[address.node].file,
                      [&] { return program.get_location(address); });
    });
  }
  for (const ExternalCondition& external_condition : conditions) {
    for_each_expression(*external_condition.condition, [&](const Expression& expression) {
      // A dialog-scoped name here belongs to whichever dialog the entity runs, so it is not
      // checked.
      if (get_variable_scope(to_text(expression.value)) != Scope::dialog) {
        uses.record_use(expression, "", [&] { return external_condition.position; });
      }
    });
  }
  uses.report_unset_variables(diagnostics);
}

// Returns the successors of `address` that execution reaches without displaying a line or
// suspending.
std::vector<Address> get_silent_successors(const Program& program, Address address) {
  const Statement::Action& action = program[address].action;
  const auto* line = std::get_if<Line>(&action);
  if (std::holds_alternative<Wait>(action) ||
      has_trait(program[address], Trait::suspends, program) ||
      (line != nullptr && (line->kind != Line::Kind::silent || line->ends_conversation))) {
    return {};
  }

  std::vector<Address> next_addresses = get_successor_addresses(program, address);
  if (const auto* jump = std::get_if<Jump>(&action); jump != nullptr && jump->is_detour) {
    next_addresses.pop_back();  // The detour may display a line before it returns.
  }
  return next_addresses;
}

// Warns about each loop that displays no line, unless the loop has an exit and contains an
// assignment, a call or a smart variable, which may change the exit condition.
void lint_silent_loops(const Program& program, const ControlFlowGraph& flow_graph,
                       Diagnostics& diagnostics) {
  struct Loop {
    Address last_address;
    bool has_exit = false;
    bool can_change_state = false;
  };

  const Graph graph = flow_graph.build_graph(
      [&](Address address) { return get_silent_successors(program, address); });
  const StronglyConnectedComponents components = find_strongly_connected_components(graph);
  std::map<std::uint32_t, Loop> loops;
  for (const Address address : flow_graph.get_addresses()) {
    const std::uint32_t vertex = flow_graph.get_vertex(address);
    if (!components.is_on_cycle(vertex)) {
      continue;
    }
    Loop& loop = loops[components.vertex_components[vertex]];
    loop.last_address = address;
    loop.has_exit |= std::ranges::any_of(graph[vertex], [&](std::uint32_t successor) {
      return components.vertex_components[successor] != components.vertex_components[vertex];
    });
    for_each_expression(program[address], [&](const Expression& expression) {
      loop.can_change_state |=
          expression.kind == Expression::Kind::assign ||
          expression.kind == Expression::Kind::call ||
          (expression.declaration && program.variables[*expression.declaration].formula);
    });
  }

  for (const auto& [component, loop] : loops) {
    if (!loop.has_exit || !loop.can_change_state) {
      diagnostics.add_warning(
          program.get_location(loop.last_address),
          "this script loops with no line, so the conversation would fail; add a line or an exit");
    }
  }
}

}  // namespace

void warn_if_long(const Pattern& pattern, const SourceLocation& position,
                  Diagnostics& diagnostics) {
  int length = 0;
  for (const PatternSegment& segment : pattern) {
    length += count_characters(segment.text);
  }
  if (length >= long_line_threshold) {
    diagnostics.add_warning(position, fmt::format("this line has {} characters; keep it under {}",
                                                  length, long_line_threshold));
  }
}

std::vector<EntryPoint> infer_entry_points(const Program& program) {
  std::set<NodeId> target_nodes;
  const ControlFlowGraph flow_graph{program};
  for (const Address from : flow_graph.get_addresses()) {
    for (const Address to : get_successor_addresses(program, from)) {
      if (to.node != from.node) {
        target_nodes.insert(to.node);
      }
    }
  }

  std::vector<EntryPoint> entry_points;
  for (const auto& [name, node] : program.scripts) {
    if (!program.nodes[node].is_yarn || node == NodeId{} || name == "Start" ||
        !target_nodes.contains(node)) {
      entry_points.push_back({node});
    }
  }
  return entry_points;
}

void lint_program(const Program& program, std::span<const EntryPoint> entry_points,
                  std::span<const ExternalCondition> conditions, Diagnostics& diagnostics) {
  const ControlFlowGraph flow_graph{program};
  lint_unreachable_nodes(program, flow_graph, entry_points, diagnostics);
  lint_unset_variables(program, flow_graph, conditions, diagnostics);
  lint_silent_loops(program, flow_graph, diagnostics);
  lint_reward_loops(program, flow_graph, entry_points, diagnostics);
}

}  // namespace hearsay::script
