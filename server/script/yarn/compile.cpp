#include "server/script/yarn/compile.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "server/script/analysis/graph.h"
#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/evaluator.h"
#include "server/script/yarn/inference.h"
#include "server/script/yarn/parse.h"
#include "server/script/yarn/statements.h"
#include "shared/core/random.h"

namespace hearsay::script::yarn {
namespace {

struct RegisteredNode {
  const NodeSyntax* syntax = nullptr;
  NodeId id{};
  std::optional<NodeId> selector_node;
};

// Assigns each node its name and id before compilation, so that a jump can refer to any node.
class NodeRegistry {
 public:
  explicit NodeRegistry(Compilation& compilation)
      : program_{compilation.program}, diagnostics_{compilation.diagnostics} {}

  RegisteredNode register_node(const NodeSyntax& syntax) {
    const std::string title{syntax.title};
    const bool is_member = !syntax.when_conditions.empty();
    const auto [first_it, is_new] = first_node_by_title_.try_emplace(syntax.title, &syntax);
    const SourceLocation first_location =
        first_it->second->source->get_location(first_it->second->title);

    if (is_new) {
      program_.scripts[title] = is_member ? add_selector_node(syntax) : add_node(title, syntax);
    } else if (!is_member || first_it->second->when_conditions.empty()) {
      report_error(
          syntax,
          fmt::format(
              "the node at {} has the same title; rename one, or give each a \"when:\" header",
              to_string(first_location)));
      return {&syntax, add_node(title, syntax)};
    }
    const NodeId title_node = program_.scripts.at(title);
    return is_member
               ? RegisteredNode{&syntax, add_node(make_member_name(syntax), syntax), title_node}
               : RegisteredNode{&syntax, title_node};
  }

 private:
  NodeId add_node(const std::string& name, const NodeSyntax& syntax) {
    Node node{name, syntax.source->get_file_name(), true};
    if (syntax.is_tracked) {
      node.visit_counters.push_back(get_visit_counter_name(syntax.title));
    }
    if (syntax.is_tracked && !syntax.subtitle.empty() && name != syntax.title) {
      node.visit_counters.push_back(get_visit_counter_name(name));
    }
    program_.nodes_by_name.try_emplace(name, program_.nodes.get_next_id());
    return program_.nodes.add(std::move(node));
  }

  // Adds the node that is named after a node group and only selects one of the group's members.
  // Returns the node's id.
  NodeId add_selector_node(const NodeSyntax& syntax) {
    const NodeId id = add_node(std::string{syntax.title}, syntax);
    const auto [line, column] = syntax.source->get_line_and_column(syntax.title);
    program_.nodes[id].visit_counters.clear();
    program_.nodes[id].statements = {{Select{}, line, column}, {Return{}, line, column}};
    return id;
  }

  // Returns the node name of a group member. A member with no subtitle is named by a hash of its
  // conditions.
  std::string make_member_name(const NodeSyntax& syntax) {
    if (!syntax.subtitle.empty()) {
      std::string name = fmt::format("{}.{}", syntax.title, syntax.subtitle);
      if (program_.nodes_by_name.contains(name)) {
        report_error(
            syntax, fmt::format("another node of this group has the subtitle {}", syntax.subtitle));
      }
      return name;
    }

    std::uint64_t hash = compute_stable_hash(syntax.title);
    for (const Condition& when : syntax.when_conditions) {
      hash = compute_stable_hash(when.source_text, hash);
    }
    return fmt::format("{}.{:08x}", syntax.title,
                       (hash + occurrence_counts_[hash]++) & 0xffff'ffff);
  }

  void report_error(const NodeSyntax& syntax, std::string message) {
    diagnostics_.add_error(syntax.source->get_location(syntax.title), std::move(message));
  }

  Program& program_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string_view, const NodeSyntax*> first_node_by_title_;
  std::unordered_map<std::uint64_t, int> occurrence_counts_;
};

void compile_formulas(const std::vector<Formula>& formulas, TypeTable& types,
                      Compilation& compilation) {
  auto& variables = compilation.program.variables;
  Graph dependency_graph(variables.size());
  for (const auto& [variable, expression, source] : formulas) {
    variables[variable].formula =
        ExpressionCompiler{*source, types, compilation}.compile(*expression);
    for_each_expression(*variables[variable].formula, [&](const Expression& subexpression) {
      if (subexpression.declaration) {
        dependency_graph[std::to_underlying(variable)].push_back(
            std::to_underlying(*subexpression.declaration));
      }
    });
  }

  // Each formula is sorted after its dependencies, so that `uses_rng` reads only `is_random` flags
  // that are already set.
  const StronglyConnectedComponents components =
      find_strongly_connected_components(dependency_graph);
  std::vector<Formula> sorted_formulas = formulas;
  std::ranges::sort(sorted_formulas, std::greater{}, [&](const Formula& formula) {
    return components.vertex_components[std::to_underlying(formula.variable)];
  });
  for (const auto& [variable, expression, source] : sorted_formulas) {
    variables[variable].is_random = uses_rng(*variables[variable].formula, compilation.program);
    if (components.is_on_cycle(std::to_underlying(variable))) {
      compilation.diagnostics.add_error(
          source->get_location(expression->source_text),
          fmt::format("the smart variable {} depends on itself", variables[variable].name));
    }
  }
}

}  // namespace

void compile_sources(std::span<const SourceFile> sources, Compilation& compilation) {
  std::vector<NodeSyntax> nodes;
  for (const SourceFile& source : sources) {
    std::ranges::move(parse_file(source, compilation.diagnostics), std::back_inserter(nodes));
  }

  TypeTable types{read_enums(nodes, compilation.diagnostics)};
  compile_formulas(infer_types(nodes, types, compilation), types, compilation);

  NodeRegistry registry{compilation};
  std::vector<RegisteredNode> entries(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    entries[index] = registry.register_node(nodes[index]);
    add_reaction(std::string{nodes[index].title}, nodes[index].reaction_headers, compilation);
  }

  LineTable line_table{compilation};
  const OnceIndexes once_indexes = register_once_conditions(nodes, compilation);
  for (const auto& [syntax, id, selector_node] : entries) {
    compile_node(*syntax, id, selector_node, {compilation, types, line_table, once_indexes});
  }
  line_table.link_shadow_lines();
}

}  // namespace hearsay::script::yarn
