#include "shared/spatial/pathfinding.h"

#include <algorithm>
#include <memory_resource>
#include <queue>
#include <unordered_map>

namespace hearsay {
namespace {

// A grid of search nodes. The coarse grid of tile centres suffices for most paths. The fine grid
// resolves narrow doorways, but has 16 times as many nodes.
struct SearchGrid {
  Millimetres spacing = 0;
  Millimetres offset = 0;
};
constexpr std::array search_grids{SearchGrid{metre, metre / 2}, SearchGrid{metre / 4, 0}};

// The thresholds of the reverse search. After `nodes_before_reverse_search` nodes, an unfinished
// search expands up to `max_reverse_search_nodes` nodes to test whether the goal is enclosed. A
// failed search then costs only as much as the smaller of the two regions.
constexpr int nodes_before_reverse_search = 400;
constexpr int max_reverse_search_nodes = 2500;

// Returns the octile distance between `a` and `b`, scaled by 10. Diagonal costs are exact integers,
// so that equivalent paths tie and the search proceeds straight.
std::int64_t compute_octile_distance(Point a, Point b) {
  const std::int64_t delta_x = std::abs(a.x - b.x);
  const std::int64_t delta_y = std::abs(a.y - b.y);
  return (10 * std::max(delta_x, delta_y)) + (4 * std::min(delta_x, delta_y));
}

std::uint64_t make_node_key(Point point) {
  return (static_cast<std::uint64_t>(point.x) << 32) | static_cast<std::uint32_t>(point.y);
}

// Returns the goal point that a straight walk from `point` reaches, or nullopt if there is none.
std::optional<Point> find_direct_goal(const CollisionMap& collision_map, Point point,
                                      const PathRequest& request) {
  Point end = request.to;
  if (request.goal_radius > 0) {
    end = is_within_range(point, end, request.goal_radius)
              ? point
              : end + compute_offset(compute_heading(end, point),
                                     request.goal_radius - (request.goal_radius / 16));
  }
  const bool is_goal = collision_map.can_walk_straight(point, end) &&
                       (request.goal_radius == 0 || collision_map.can_see(end, request.to));
  return is_goal ? std::optional{end} : std::nullopt;
}

class PathSearch {
 public:
  PathSearch(const CollisionMap& collision_map, const PathRequest& request, SearchGrid grid)
      : collision_map_{collision_map}, request_{request}, grid_{grid} {}

  // Adds each node within `distance` of `centre` that satisfies `is_acceptable` to the open set.
  void add_start_nodes(Point centre, Millimetres distance,
                       const std::function<bool(Point)>& is_acceptable) {
    const auto [spacing, offset] = grid_;
    const auto get_first_coordinate = [&](Millimetres centre_coordinate) {
      return (std::max(centre_coordinate - distance, 0) / spacing * spacing) + offset;
    };
    for (Millimetres y = get_first_coordinate(centre.y); y <= centre.y + distance; y += spacing) {
      for (Millimetres x = get_first_coordinate(centre.x); x <= centre.x + distance; x += spacing) {
        if (is_acceptable({x, y})) {
          add_node({x, y}, {x, y}, compute_octile_distance(centre, {x, y}));
        }
      }
    }
  }

  // Expands nodes until `node_count` reaches `max_node_count`. Returns the path, or nullopt if none
  // has been found. A path is returned only once.
  std::optional<std::vector<Point>> expand_nodes(int& node_count, int max_node_count) {
    for (; node_count < max_node_count && !open_set_.empty(); ++node_count) {
      const auto [estimate, cost, x, y] = open_set_.top();
      const Point point{x, y};
      open_set_.pop();
      if (const auto end = is_within_range(point, request_.to, get_final_step_range())
                               ? find_direct_goal(collision_map_, point, request_)
                               : std::nullopt) {
        return reconstruct_path(point, *end);
      }
      add_neighbours(point, -cost);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_exhausted() const { return open_set_.empty(); }
  [[nodiscard]] Millimetres get_final_step_range() const {
    return request_.goal_radius + (3 * grid_.spacing / 2);
  }

 private:
  using Candidate = std::tuple<std::int64_t, std::int64_t, Millimetres, Millimetres>;

  void add_neighbours(Point point, std::int64_t cost) {
    for (const Millimetres delta_y : {-grid_.spacing, 0, grid_.spacing}) {
      for (const Millimetres delta_x : {-grid_.spacing, 0, grid_.spacing}) {
        const Point to = point + Point{delta_x, delta_y};
        if (!parents_.contains(make_node_key(to)) && collision_map_.can_sweep(point, to)) {
          add_node(point, to, cost + compute_octile_distance(point, to));
        }
      }
    }
  }

  // Adds `to` to the open set, with the parent `from`. A node keeps its first parent, and the
  // heuristic is weighted by 1.25. Both choices avoid most node expansions, and smoothing removes
  // the slight extra path length.
  void add_node(Point from, Point to, std::int64_t cost) {
    parents_[make_node_key(to)] = from;
    open_set_.emplace(cost + (5 * compute_octile_distance(to, request_.to) / 4), -cost, to.x, to.y);
  }

  [[nodiscard]] std::vector<Point> reconstruct_path(Point point, Point end) const {
    std::vector<Point> path{end, point};
    while (parents_.at(make_node_key(path.back())) != path.back()) {
      path.push_back(parents_.at(make_node_key(path.back())));
    }
    std::ranges::reverse(path);
    return path;
  }

  const CollisionMap& collision_map_;
  PathRequest request_;
  SearchGrid grid_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::uint64_t, Point> parents_{256, &memory_};
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_set_;
};

bool is_goal_enclosed(const CollisionMap& collision_map, const PathRequest& request,
                      SearchGrid grid, int& node_count) {
  PathSearch reverse_search{collision_map, {request.to, request.from}, grid};
  reverse_search.add_start_nodes(
      request.to, request.goal_radius + (3 * grid.spacing / 2),
      [&](Point point) { return find_direct_goal(collision_map, point, request).has_value(); });
  return !reverse_search.expand_nodes(
             node_count, std::min(node_count + max_reverse_search_nodes, request.node_budget)) &&
         reverse_search.is_exhausted();
}

std::optional<std::vector<Point>> search_path_on_grid(const CollisionMap& collision_map,
                                                      const PathRequest& request, SearchGrid grid,
                                                      int& node_count) {
  PathSearch search{collision_map, request, grid};
  search.add_start_nodes(request.from, grid.spacing, [&](Point point) {
    return collision_map.can_walk_straight(request.from, point);
  });

  auto path = search.expand_nodes(
      node_count, std::min(node_count + nodes_before_reverse_search, request.node_budget));
  if (path || search.is_exhausted() || is_goal_enclosed(collision_map, request, grid, node_count)) {
    return path;
  }
  return search.expand_nodes(node_count, request.node_budget);
}

std::vector<Point> smooth_path(const std::vector<Point>& path, const CollisionMap& collision_map,
                               Point anchor) {
  // The maximum length of a smoothed segment, which prevents quadratic cost on a long path.
  constexpr Millimetres max_segment_length = 16 * metre;
  std::vector<Point> waypoints;
  for (std::size_t index = 1; index < path.size(); ++index) {
    if (!is_within_range(anchor, path[index], max_segment_length) ||
        !collision_map.can_walk_straight(anchor, path[index])) {
      anchor = waypoints.emplace_back(path[index - 1]);
    }
  }
  waypoints.push_back(path.back());
  return waypoints;
}

}  // namespace

PathResult find_path(const CollisionMap& collision_map, const PathRequest& request) {
  PathResult result;
  if (request.goal_radius == 0 && !collision_map.can_fit_body(request.to)) {
    return result;
  }
  if (const auto end = find_direct_goal(collision_map, request.from, request)) {
    return {std::vector{*end}};
  }

  for (const SearchGrid grid : search_grids) {
    if (const auto path = search_path_on_grid(collision_map, request, grid, result.node_count)) {
      result.waypoints = smooth_path(*path, collision_map, request.from);
      return result;
    }
  }
  result.is_budget_exhausted = result.node_count >= request.node_budget;
  return result;
}

}  // namespace hearsay
