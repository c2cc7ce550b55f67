#include "server/content/maps/collision.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "server/content/maps/polygon_rasterizer.h"
#include "server/content/maps/tiled/placement.h"

namespace hearsay::content {
namespace {

using tiled::Pixels;

StaticCollision make_empty_collision(int width, int height) {
  return {make_empty_mask(width, height), make_empty_mask(width, height)};
}

// The solid and opaque cell bitmasks that a source tile's shapes produce in one map tile.
// `tile_offset` is the position of that map tile relative to the source tile.
struct TileCollision {
  Point tile_offset;
  std::uint64_t solid = 0;
  std::uint64_t opaque = 0;
};

class LayerCollision {
 public:
  LayerCollision(const tiled::Map& map, const tiled::Layer& layer, Diagnostics& diagnostics)
      : map_{map},
        layer_{layer},
        diagnostics_{diagnostics},
        is_low_{FieldsReader{layer.properties, "layer " + quote_string(layer.name), diagnostics}
                    .read_flag("low")
                    .value_or(false)} {}

  // Adds the collision of every tile in the layer to `static_collision`. The result for each
  // distinct tile is cached, because a large map has a million tiles.
  void add_tiles(StaticCollision& static_collision) const {
    std::unordered_map<std::uint32_t, std::vector<TileCollision>> collisions_by_tile;
    for (int index = 0; index < std::ssize(layer_.tiles); ++index) {
      const Tile tile = layer_.tiles[index];
      if (tile.get_id() == 0) {
        continue;
      }

      const auto [it, is_new] = collisions_by_tile.try_emplace(tile.bits);
      if (is_new) {
        it->second = compute_tile_collisions(tile);
      }
      for (const TileCollision& tile_collision : it->second) {
        const Point tile_position =
            tile_collision.tile_offset + Point{index % map_.width, index / map_.width};
        fill_tile_cells(static_collision.solid, tile_position, tile_collision.solid);
        fill_tile_cells(static_collision.opaque, tile_position, tile_collision.opaque);
      }
    }
  }

  void add_object(StaticCollision& static_collision, const tiled::Object& object,
                  const EntityDefinition* entity) const {
    const bool is_static = entity == nullptr || !(entity->body || entity->barrier ||
                                                  entity->entity_class->is_hidden_when_disabled);
    if (object.tile && is_static) {
      add_tile_shapes(static_collision, *object.tile,
                      compute_object_placement(object, layer_.offset));
    }
    if (layer_.is_collision_layer && entity == nullptr) {
      add_shape(static_collision, object, compute_outline(object, layer_.offset));
    }
  }

 private:
  // Rasterizes `tile` into a temporary mask, with a margin for shapes that extend beyond the tile,
  // and returns the covered cells.
  [[nodiscard]] std::vector<TileCollision> compute_tile_collisions(Tile tile) const {
    const auto tile_reference = map_.tilesets.find(tile);
    if (!tile_reference ||
        (!layer_.is_collision_layer &&
         tile_reference->tileset->get_metadata(tile_reference->tile.get_id()).shapes.empty())) {
      return {};
    }

    tiled::Placement placement = compute_cell_placement(map_, *tile_reference);
    const Point extent = to_point(
        map_, Pixels{std::abs(placement.corner.x), std::abs(placement.corner.y)} + placement.size);
    const int margin = std::min((std::max(extent.x, extent.y) / metre) + 2, 64);
    const Pixels shift{std::floor(layer_.offset.x / map_.tile_size.x),
                       std::floor(layer_.offset.y / map_.tile_size.y)};
    const Pixels corner =
        layer_.offset + ((Pixels{1.0 * margin, 1.0 * margin} - shift) * map_.tile_size);
    placement.anchor = corner + Pixels{0, map_.tile_size.y};

    StaticCollision buffer = make_empty_collision(2 * margin, 2 * margin);
    add_tile_shapes(buffer, *tile_reference, placement);
    if (layer_.is_collision_layer) {
      const tiled::Object cell{.anchor = corner, .size = map_.tile_size};
      add_shape(buffer, cell, compute_outline(cell, {}));
    }

    const Point shift_mm = to_point(map_, shift * map_.tile_size);
    const Point first_tile_offset{(shift_mm.x / metre) - margin, (shift_mm.y / metre) - margin};
    std::vector<TileCollision> tile_collisions;
    for (int index = 0; index < std::ssize(buffer.solid.tiles); ++index) {
      if (buffer.solid.tiles[index] != 0) {
        tile_collisions.push_back(
            {first_tile_offset + Point{index % (2 * margin), index / (2 * margin)},
             buffer.solid.tiles[index], buffer.opaque.tiles[index]});
      }
    }
    return tile_collisions;
  }

  void add_tile_shapes(StaticCollision& static_collision, tiled::TileReference tile_reference,
                       const tiled::Placement& placement) const {
    const Pixels size = tile_reference.tileset->get_image_region(tile_reference.tile.get_id()).size;
    for (const tiled::Object& shape :
         tile_reference.tileset->get_metadata(tile_reference.tile.get_id()).shapes) {
      std::vector<Pixels> outline = compute_outline(shape, {});
      for (Pixels& point : outline) {
        point = placement.transform_point(
            {point.x / std::max(size.x, 1.0), point.y / std::max(size.y, 1.0)});
      }
      add_shape(static_collision, shape, outline);
    }
  }

  void add_shape(StaticCollision& static_collision, const tiled::Object& shape,
                 std::span<const Pixels> outline) const {
    if (shape.shape == tiled::Object::Shape::none) {
      return;
    }
    std::vector<Point> corners(outline.size());
    std::ranges::transform(outline, corners.begin(),
                           [&](Pixels point) { return to_point(map_, point); });

    const bool is_closed = shape.shape != tiled::Object::Shape::polyline;
    rasterize_outline(static_collision.solid, corners, is_closed);
    if (!FieldsReader{shape.properties, "this wall", diagnostics_}.read_flag("low").value_or(
            is_low_)) {
      rasterize_outline(static_collision.opaque, corners, is_closed);
    }
  }

  const tiled::Map& map_;
  const tiled::Layer& layer_;
  Diagnostics& diagnostics_;
  bool is_low_;
};

}  // namespace

StaticCollision build_static_collision(const tiled::Map& map, const MapEntities& entities,
                                       Diagnostics& diagnostics) {
  StaticCollision static_collision = make_empty_collision(map.width, map.height);
  for (const tiled::Layer& layer : map.layers) {
    const LayerCollision layer_collision{map, layer, diagnostics};
    layer_collision.add_tiles(static_collision);
    for (const tiled::Object& object : layer.objects) {
      layer_collision.add_object(static_collision, object, entities.find_entity(object));
    }
  }
  return static_collision;
}

}  // namespace hearsay::content
