#include "server/content/maps/action_points.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "server/model/spatial_grid.h"
#include "server/sim/movement/warping.h"
#include "server/sim/routines/action_points.h"
#include "shared/spatial/pathfinding.h"

namespace hearsay::content {
namespace {

// The path search origins on one map: NPC spawn positions and the destinations of map exits.
class NpcOriginSet {
 public:
  NpcOriginSet(const Content& content, MapId map)
      : collision_map_{content.maps[map].static_collision, content.rules.body_radius},
        grid_{content.maps[map].static_collision.solid} {
    for (const Npc& npc : content.npcs) {
      add_origin(map, {content.entities[npc.entity].map, content.entities[npc.entity].position});
    }
    for (const Map& other_map : content.maps) {
      for (const MapExit& exit : other_map.exits) {
        add_origin(map, exit.destination);
      }
    }
  }

  // Returns true if a path exists from any origin to `pivot`, or if there are no origins. A search
  // that exhausts `max_search_nodes` indicates a large open area, so `pivot` is then assumed to be
  // reachable.
  [[nodiscard]] bool is_reachable(Point pivot) const {
    constexpr int max_search_nodes = 1500;
    const auto may_reach_pivot = [&](Point origin) {
      const PathResult result =
          find_path(collision_map_, {origin, pivot, sim::point_snap_distance, max_search_nodes});
      return result.waypoints || result.is_budget_exhausted;
    };

    std::vector<Point> nearby_origins;
    grid_.for_each_near(pivot, 8 * metre, [&](Point origin) { nearby_origins.push_back(origin); });
    std::ranges::sort(nearby_origins, {},
                      [&](Point origin) { return compute_distance_squared(origin, pivot); });
    return origins_.empty() || std::ranges::any_of(nearby_origins, may_reach_pivot) ||
           std::ranges::any_of(origins_, may_reach_pivot);
  }

 private:
  void add_origin(MapId map, Location origin) {
    if (origin.map == map) {
      grid_.add(origins_.emplace_back(origin.position), origin.position);
    }
  }

  CollisionMap collision_map_;
  SpatialGrid<Point> grid_;
  std::vector<Point> origins_;
};

}  // namespace

void register_action_points(Content& content) {
  for (const EntityDefinition& entity : content.entities) {
    if (entity.entity_class->name == "cell") {
      auto& cells = content.maps[entity.map].cells;
      const auto compute_cell_area = [](const Cell& cell) {
        return std::int64_t{cell.area.max_corner.x - cell.area.min_corner.x} *
               (cell.area.max_corner.y - cell.area.min_corner.y);
      };
      cells.insert(
          std::ranges::upper_bound(cells.begin(), cells.end() - 1, compute_cell_area({entity.area}),
                                   {}, compute_cell_area),
          {entity.area, entity.polygon});
    }
  }

  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content.entities[id];
    Map& map = content.maps[entity.map];
    if (entity.action_point && !entity.body) {
      auto& points = find_cell(map, entity.position).action_points;
      points[""].push_back(id);
      points[entity.action_point->type].push_back(id);
    }

    // An entity is an exit only if it is usable by every player: initially enabled, with no
    // `condition` and no `key`.
    const std::string destination = entity.properties.get_string("to");
    const bool is_unrestricted_exit = !destination.empty() && entity.starts_enabled &&
                                      !entity.condition &&
                                      entity.properties.get_string("key").empty();
    if (const auto destination_location = is_unrestricted_exit
                                              ? sim::resolve_warp_destination(content, destination)
                                              : std::nullopt;
        destination_location && destination_location->map != entity.map) {
      map.exits.push_back({id, *destination_location});
    }
  }
}

void check_action_points_reachable(
    const Content& content, const std::function<SourceLocation(EntityId)>& get_source_location,
    Diagnostics& diagnostics) {
  std::map<MapId, NpcOriginSet> origins_by_map;
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content.entities[id];
    if (entity.action_point && !entity.body &&
        !origins_by_map.try_emplace(entity.map, content, entity.map)
             .first->second.is_reachable(entity.position)) {
      diagnostics.add_error(
          get_source_location(id),
          fmt::format(
              "no NPC can get within {} m of the point {}; move the point, or clear a path to it",
              sim::point_snap_distance / metre, quote_string(entity.name)));
    }
  }
}

}  // namespace hearsay::content
