#pragma once

#include <cstdint>
#include <vector>

namespace hearsay::script {

// A directed graph as adjacency lists: element N holds the successors of vertex N.
using Graph = std::vector<std::vector<std::uint32_t>>;

// A partition of a graph into strongly connected components. The components are numbered in
// topological order, so no edge leads to a component with a lower index.
struct StronglyConnectedComponents {
  std::vector<std::uint32_t> vertex_components;
  std::vector<bool> has_cycle;

  [[nodiscard]] bool is_on_cycle(std::uint32_t vertex) const {
    return has_cycle[vertex_components[vertex]];
  }
};

// Partitions `graph` into maximal sets of vertices that can all reach one another.
StronglyConnectedComponents find_strongly_connected_components(const Graph& graph);

// Returns, for each vertex of `graph`, whether it is reachable from a vertex in `starts`.
std::vector<bool> find_reachable_vertices(const Graph& graph, std::vector<std::uint32_t> starts);

}  // namespace hearsay::script
