#include "server/content/import/wall_conversion.h"

#include <algorithm>
#include <cstdint>
#include <regex>
#include <vector>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "server/content/maps/polygon_rasterizer.h"
#include "server/content/maps/tiled/placement.h"
#include "server/content/maps/tiled/read_map.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

enum class LayerMarking : std::uint8_t { none, walls, walkable };

// Classifies a layer by `name`. For example, "Walls-collision" and "unwalkable" contain walls, and
// "no collision" does not.
LayerMarking classify_layer(const std::string& name) {
  static const std::regex pattern{"((?:^|[^a-z])(?:un|no[nt]?)[^a-z]?)?(collision|walkable)"};
  const std::string lowercase_name = to_lower_case(name);
  std::smatch match;
  if (!std::regex_search(lowercase_name, match, pattern)) {
    return LayerMarking::none;
  }
  if (match[2] == "collision") {
    return match[1].matched ? LayerMarking::none : LayerMarking::walls;
  }
  return match[1].matched ? LayerMarking::walls : LayerMarking::walkable;
}

void rasterize_layer(CollisionMask& mask, const tiled::Map& map, const tiled::Layer& layer) {
  for (int index = 0; index < std::ssize(layer.tiles); ++index) {
    if (layer.tiles[index].get_id() != 0) {
      const Point min_corner =
          Point{index % map.width * metre, index / map.width * metre} + to_point(map, layer.offset);
      fill_box(mask, {min_corner, min_corner + Point{metre, metre}});
    }
  }
  for (const tiled::Object& object : layer.objects) {
    std::vector<Point> outline;
    for (const tiled::Pixels vertex : compute_outline(object, layer.offset)) {
      outline.push_back(to_point(map, vertex));
    }
    rasterize_outline(mask, outline, true);
  }
}

// Returns one rectangle for each horizontal run of cells whose centres `walkable_mask` does not
// cover.
std::vector<tiled::NewObject> list_uncovered_runs(const CollisionMask& walkable_mask,
                                                  const tiled::Map& map) {
  std::vector<tiled::NewObject> runs;
  for (int row = 0; row < map.height; ++row) {
    bool is_in_run = false;
    for (int column = 0; column < map.width; ++column) {
      const Point centre{(column * metre) + (metre / 2), (row * metre) + (metre / 2)};
      const bool is_wall = !intersects_mask(walkable_mask, make_centred_box(centre, 1));
      if (is_wall && is_in_run) {
        runs.back().size.x += map.tile_size.x;
      } else if (is_wall) {
        const Point cell = map.first_tile + Point{column, row};
        runs.push_back({.position = tiled::Pixels{1.0 * cell.x, 1.0 * cell.y} * map.tile_size,
                        .size = map.tile_size});
      }
      is_in_run = is_wall;
    }
  }
  return runs;
}

}  // namespace

tiled::FileEdits WallConverter::create_edits() {
  const auto rename_layer = [this](const std::string& name) {
    if (classify_layer(name) != LayerMarking::walls) {
      return name;
    }
    markings_.insert("the layer " + quote_string(name));
    return tiled::is_collision_name(name) ? name : std::string{"collision"};
  };
  const auto is_solid_marker = [this](const std::string& name, const std::string& value) {
    const std::string key = to_lower_case(trim_whitespace(name));
    const std::string flag = to_lower_case(trim_whitespace(value));
    const bool is_solid = (key == "collides" || key == "collision") && flag != "false" &&
                          flag != "0" && flag != "no" && flag != "none";
    if (is_solid) {
      markings_.insert("the tile property " + quote_string(name));
      has_solid_tiles_ = true;
    }
    return is_solid;
  };
  return {.rename_layer = rename_layer, .is_solid_marker = is_solid_marker};
}

tiled::NewLayer WallConverter::invert_walkable_layers(const tiled::Map& map) {
  CollisionMask walkable_mask = make_empty_mask(map.width, map.height);
  for (const tiled::Layer& layer : map.layers) {
    if (classify_layer(layer.name) == LayerMarking::walkable) {
      rasterize_layer(walkable_mask, map, layer);
      markings_.insert("the cells outside the layer " + quote_string(layer.name));
    }
  }
  if (std::ranges::all_of(walkable_mask.tiles, [](std::uint64_t cells) { return cells == 0; })) {
    return {};
  }
  return {"collision", list_uncovered_runs(walkable_mask, map), false};
}

void WallConverter::record_native_walls(const tiled::Map& map) {
  const auto has_shapes = [](const auto& tile) { return !tile.second.shapes.empty(); };
  for (const auto& [first_gid, tileset] : map.tilesets.by_first_gid) {
    if (!has_solid_tiles_ && std::ranges::any_of(tileset->tile_metadata, has_shapes)) {
      markings_.insert("tiles' collision shapes");
    }
  }
}

std::string WallConverter::describe_markings() const {
  if (markings_.empty()) {
    return "Found no walls. Give tiles collision shapes, or paint a layer named \"collision\".";
  }
  return fmt::format("Walls come from {}.", fmt::join(markings_, ", "));
}

}  // namespace hearsay::content
