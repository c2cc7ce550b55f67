#include "server/content/localization/speakers.h"

#include <cstddef>
#include <set>
#include <string_view>
#include <variant>
#include <vector>

#include "server/script/analysis/traversal.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::content {
namespace {

// The maximum number of speaker names listed for one node. An ellipsis replaces the remaining
// names.
constexpr std::size_t max_listed_speakers = 5;

using SpeakerNames = std::set<std::string_view>;
using NodeEdges = std::map<script::NodeId, std::set<script::NodeId>>;

// Returns the display names of the entities that start each script.
std::map<std::string, SpeakerNames> find_script_speakers(const Content& content) {
  std::map<std::string, SpeakerNames> speakers;
  for (const EntityDefinition& entity : content.entities) {
    // `entity.script` is indexed directly, because a party member has no script setting.
    speakers[entity.script].insert(entity.display_name);
    for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
      if (property_definition.reference_type == script::Type::script) {
        speakers[entity.properties.get_string(property_definition.name)].insert(
            entity.display_name);
      }
    }
  }
  for (const auto& [event, reactions] : content.program.reactions) {
    for (const script::Reaction& reaction : reactions) {
      SpeakerNames& names = speakers[reaction.script];
      if (reaction.npcs.empty()) {
        names.insert("(any NPC)");
        continue;
      }
      for (const Npc& npc : content.npcs) {
        if (const EntityDefinition& entity = content.entities[npc.entity];
            reaction.matches_npc_tags(entity.tags)) {
          names.insert(entity.display_name);
        }
      }
    }
  }
  return speakers;
}

// Adds to `targets` the entry node of each script that is a constant argument of `call`, such as
// the argument of `play_lines`.
void add_script_arguments(const script::Expression& call, const script::Program& program,
                          std::set<script::NodeId>& targets) {
  for (std::size_t index = 0;
       call.kind == script::Expression::Kind::call && index < call.operands.size(); ++index) {
    const auto* name = std::get_if<std::string>(&call.operands[index].value);
    if (name != nullptr && call.operands[index].kind == script::Expression::Kind::constant &&
        program.get_signature(call).parameters[index].type == script::Type::script &&
        program.scripts.contains(*name)) {
      targets.insert(program.scripts.at(*name));
    }
  }
}

NodeEdges find_node_edges(const script::Program& program) {
  NodeEdges edges;
  const script::ControlFlowGraph control_flow_graph{program};
  for (const script::Address address : control_flow_graph.get_addresses()) {
    std::set<script::NodeId>& targets = edges[address.node];
    for (const script::Address successor : script::get_successor_addresses(program, address)) {
      targets.insert(successor.node);
    }
    script::for_each_expression(program[address], [&](const script::Expression& expression) {
      add_script_arguments(expression, program, targets);
    });
  }
  return edges;
}

std::set<script::NodeId> find_reachable_nodes(const NodeEdges& edges, script::NodeId start) {
  std::set<script::NodeId> visited_nodes;
  for (std::vector pending_nodes{start}; !pending_nodes.empty();) {
    const script::NodeId node = pending_nodes.back();
    pending_nodes.pop_back();
    if (const auto it = edges.find(node); visited_nodes.insert(node).second && it != edges.end()) {
      pending_nodes.insert(pending_nodes.end(), it->second.begin(), it->second.end());
    }
  }
  return visited_nodes;
}

std::string format_speaker_names(const SpeakerNames& names) {
  std::string list;
  std::size_t name_count = 0;
  for (const std::string_view name : names) {
    list += list.empty() ? "" : ", ";
    if (++name_count > max_listed_speakers) {
      return list + "…";
    }
    list += name;
  }
  return list;
}

}  // namespace

std::map<script::NodeId, std::string> find_default_speakers(const Content& content) {
  const NodeEdges edges = find_node_edges(content.program);
  std::map<script::NodeId, SpeakerNames> names_by_node;
  for (auto& [script_name, names] : find_script_speakers(content)) {
    names.erase("");
    const auto start = content.program.scripts.find(script_name);
    if (start == content.program.scripts.end()) {
      continue;
    }
    for (const script::NodeId node : find_reachable_nodes(edges, start->second)) {
      names_by_node[node].insert(names.begin(), names.end());
    }
  }

  std::map<script::NodeId, std::string> speakers;
  for (const auto& [node, names] : names_by_node) {
    speakers[node] = format_speaker_names(names);
  }
  return speakers;
}

}  // namespace hearsay::content
