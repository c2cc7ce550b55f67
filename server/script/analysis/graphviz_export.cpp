#include "server/script/analysis/graphviz_export.h"

#include <algorithm>

#include <fmt/core.h>

#include "server/script/analysis/traversal.h"

namespace hearsay::script {
namespace {

std::string quote_dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\') {
      result += '\\';
    }
    result += character == '&' ? "&amp;" : std::string{character};
  }
  return result + '"';
}

// Returns one label per statement of `node`: the text of the option that leads to the statement, or
// an empty string.
std::vector<std::string_view> collect_option_labels(const Program& program, NodeId node) {
  const std::vector<Statement>& statements = program.nodes[node].statements;
  std::vector<std::string_view> labels(statements.size());

  for (std::uint32_t index = 0; index < statements.size(); ++index) {
    const Line* option = program.find_line({node, index});
    if (option == nullptr || option->kind != Line::Kind::option) {
      continue;
    }
    labels[index] = program.texts.at(statements[index].id).source;

    // In Yarn, the label also applies to the option's body, up to the first `Goto`, which exits a
    // block.
    for (std::uint32_t body_index = program.nodes[node].is_yarn ? option->jump->index : 0;
         body_index > 0 && !std::holds_alternative<Goto>(statements[body_index].action);
         ++body_index) {
      labels[body_index] = labels[index];
    }
  }
  return labels;
}

}  // namespace

std::string to_graphviz(const Program& program, std::span<const std::string> files) {
  std::string dot = "digraph {\n  node [shape=box, style=rounded];\n";

  for (NodeId node{}; program.nodes.has_id(node); node = increment_id(node)) {
    if (!files.empty() && std::ranges::count(files, program.nodes[node].file) == 0) {
      continue;
    }
    const std::string from = quote_dot_string(program.nodes[node].name);
    dot += fmt::format("  {};\n", from);

    const std::vector<std::string_view> labels = collect_option_labels(program, node);
    for (std::uint32_t index = 0; index < labels.size(); ++index) {
      const auto* jump = std::get_if<Jump>(&program[{node, index}].action);
      for (const Address to : get_successor_addresses(program, {node, index})) {
        if (to.index == 0) {
          dot += fmt::format("  {} -> {} [label={}{}];\n", from,
                             quote_dot_string(program.nodes[to.node].name),
                             quote_dot_string(labels[index]),
                             jump != nullptr && jump->is_detour ? ", style=dashed" : "");
        }
      }
    }
  }
  return dot + "}\n";
}

}  // namespace hearsay::script
