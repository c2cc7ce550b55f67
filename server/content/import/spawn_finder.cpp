#include "server/content/import/spawn_finder.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "server/sim/entities/entity_class.h"

namespace hearsay::content {
namespace {

constexpr int max_steps_to_guide = 3;

// A breadth-first search over the centres of a map's tiles.
class TileSearch {
 public:
  struct VisitedTile {
    Point centre;
    int step_count = 0;
  };

  TileSearch(const Content& content, std::vector<bool> is_closed)
      : collision_map_{content.maps.front().static_collision, content.rules.body_radius},
        width_{content.maps.front().static_collision.solid.width},
        is_closed_{std::move(is_closed)} {
    for (const EntityDefinition& entity : content.entities) {
      if (entity.barrier || entity.entity_class->role == sim::EntityRole::zone) {
        collision_map_.set_barrier({entity.area, true}, true);
      }
    }
  }

  // Returns the unvisited tiles that are reachable from `origin`, nearest first, and marks them as
  // visited.
  std::vector<VisitedTile> fill_region(Point origin) {
    std::vector<VisitedTile> visited_tiles;
    const auto try_visit = [&](Point from, Point to, int step_count) {
      if (collision_map_.can_fit_body(to) && !is_closed_[get_tile_index(to)] &&
          collision_map_.can_fit_body(interpolate_point(from, to, 1, 2))) {
        is_closed_[get_tile_index(to)] = true;
        visited_tiles.push_back({to, step_count});
      }
    };

    try_visit(origin, origin, 0);
    for (std::size_t queue_index = 0; queue_index < visited_tiles.size();) {
      const auto [centre, step_count] = visited_tiles[queue_index++];
      for (const Point step : {Point{metre, 0}, {-metre, 0}, {0, -metre}, {0, metre}}) {
        try_visit(centre, centre + step, step_count + 1);
      }
    }
    return visited_tiles;
  }

  std::vector<VisitedTile> find_largest_region() {
    std::vector<VisitedTile> largest_region;
    for (int index = 0; index < std::ssize(is_closed_); ++index) {
      if (!is_closed_[index]) {
        auto region = fill_region(
            {(index % width_ * metre) + (metre / 2), (index / width_ * metre) + (metre / 2)});
        if (region.size() > largest_region.size()) {
          largest_region = std::move(region);
        }
      }
    }
    return largest_region;
  }

 private:
  [[nodiscard]] int get_tile_index(Point point) const {
    return (point.y / metre * width_) + (point.x / metre);
  }

  CollisionMap collision_map_;
  int width_;
  std::vector<bool> is_closed_;
};

std::vector<bool> find_unpainted_tiles(const tiled::Map& map) {
  std::vector<bool> is_unpainted(static_cast<std::size_t>(map.width) * map.height, true);
  for (const tiled::Layer& layer : map.layers) {
    for (std::size_t index = 0; layer.is_visible && index < layer.tiles.size(); ++index) {
      is_unpainted[index] = is_unpainted[index] && layer.tiles[index].get_id() == 0;
    }
  }
  return is_unpainted;
}

Point find_region_centre(std::span<const TileSearch::VisitedTile> region) {
  std::int64_t x = 0;
  std::int64_t y = 0;
  for (const auto& [centre, step_count] : region) {
    x += centre.x;
    y += centre.y;
  }
  const Point centroid{static_cast<Millimetres>(x / std::ssize(region)),
                       static_cast<Millimetres>(y / std::ssize(region))};
  return std::ranges::min(
             region, {},
             [&](const auto& tile) { return compute_distance_squared(tile.centre, centroid); })
      .centre;
}

}  // namespace

std::optional<SpawnPoints> find_spawn_points(const Content& content, const tiled::Map& map,
                                             std::optional<Point> start) {
  std::vector<bool> excluded_tiles = find_unpainted_tiles(map);
  auto region = TileSearch{content, excluded_tiles}.find_largest_region();
  if (std::ssize(region) <= max_steps_to_guide || start) {
    excluded_tiles.assign(excluded_tiles.size(), false);
    region = TileSearch{content, excluded_tiles}.find_largest_region();
  }
  if (region.empty() && !start) {
    return std::nullopt;
  }

  SpawnPoints spawn_points{start ? *start : find_region_centre(region)};
  spawn_points.guide = spawn_points.start;
  for (int max_step_count = 0;
       const auto& [centre, step_count] :
       TileSearch{content, excluded_tiles}.fill_region(spawn_points.start)) {
    if (step_count > max_step_count && step_count <= max_steps_to_guide) {
      max_step_count = step_count;
      spawn_points.guide = centre;
    }
  }
  return spawn_points;
}

}  // namespace hearsay::content
