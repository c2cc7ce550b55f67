#include "server/script/analysis/graph.h"

#include <algorithm>
#include <limits>

namespace hearsay::script {
namespace {

// Returns the vertices of `graph` in reverse depth-first postorder. The search is iterative,
// because a long script could overflow the call stack.
std::vector<std::uint32_t> compute_reverse_postorder(const Graph& graph) {
  std::vector<std::uint32_t> order;
  std::vector<bool> is_visited(graph.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> search_stack;

  for (std::uint32_t start = 0; start < graph.size(); ++start) {
    if (!is_visited[start]) {
      is_visited[start] = true;
      search_stack.emplace_back(start, 0);
    }
    while (!search_stack.empty()) {
      auto& [vertex, edge] = search_stack.back();
      if (edge == graph[vertex].size()) {
        order.push_back(vertex);
        search_stack.pop_back();
      } else if (const std::uint32_t successor = graph[vertex][edge++]; !is_visited[successor]) {
        is_visited[successor] = true;
        search_stack.emplace_back(successor, 0);
      }
    }
  }
  std::ranges::reverse(order);
  return order;
}

Graph transpose_graph(const Graph& graph) {
  Graph result(graph.size());
  for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    for (const std::uint32_t successor : graph[vertex]) {
      result[successor].push_back(vertex);
    }
  }
  return result;
}

}  // namespace

// Uses Kosaraju's algorithm.
StronglyConnectedComponents find_strongly_connected_components(const Graph& graph) {
  constexpr std::uint32_t unassigned_component = std::numeric_limits<std::uint32_t>::max();
  const Graph transposed_graph = transpose_graph(graph);
  StronglyConnectedComponents components{std::vector(graph.size(), unassigned_component)};

  std::vector<std::uint32_t> pending_vertices;
  for (const std::uint32_t start : compute_reverse_postorder(graph)) {
    if (components.vertex_components[start] != unassigned_component) {
      continue;
    }
    const auto component_index = static_cast<std::uint32_t>(components.has_cycle.size());
    bool has_cycle = false;
    components.vertex_components[start] = component_index;

    for (pending_vertices = {start}; !pending_vertices.empty();) {
      const std::uint32_t vertex = pending_vertices.back();
      pending_vertices.pop_back();
      for (const std::uint32_t predecessor : transposed_graph[vertex]) {
        if (components.vertex_components[predecessor] == unassigned_component) {
          components.vertex_components[predecessor] = component_index;
          pending_vertices.push_back(predecessor);
        }
        has_cycle = has_cycle || components.vertex_components[predecessor] == component_index;
      }
    }
    components.has_cycle.push_back(has_cycle);
  }
  return components;
}

std::vector<bool> find_reachable_vertices(const Graph& graph, std::vector<std::uint32_t> starts) {
  std::vector<bool> is_reached(graph.size());
  while (!starts.empty()) {
    const std::uint32_t vertex = starts.back();
    starts.pop_back();
    if (!is_reached[vertex]) {
      is_reached[vertex] = true;
      starts.insert(starts.end(), graph[vertex].begin(), graph[vertex].end());
    }
  }
  return is_reached;
}

}  // namespace hearsay::script
