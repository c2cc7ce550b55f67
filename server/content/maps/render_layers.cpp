#include "server/content/maps/render_layers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/content/maps/tiled/placement.h"

namespace hearsay::content {
namespace {

std::uint8_t to_byte(double fraction) {
  return static_cast<std::uint8_t>(std::lround(fraction * 255));
}

bool is_drawn_as_tiles(const tiled::Layer& layer) {
  return layer.is_visible && !layer.tiles.empty();
}

class RenderLayerBuilder {
 public:
  RenderLayerBuilder(const tiled::Map& map, MapEntities& entities, AssetLoader& assets,
                     Diagnostics& diagnostics)
      : map_{map}, entities_{entities}, assets_{assets}, diagnostics_{diagnostics} {}

  ClientMap build() && {
    client_map_.tile_width = static_cast<int>(map_.tile_size.x);
    client_map_.tile_height = static_cast<int>(map_.tile_size.y);
    client_map_.origin = {map_.first_tile.x * metre, map_.first_tile.y * metre};
    client_map_.background = map_.background;
    client_map_.draws_right_to_left = map_.render_order.starts_with("left");
    client_map_.draws_bottom_to_top = map_.render_order.ends_with("up");
    client_map_.parallax_origin = to_point(map_, map_.parallax_origin);

    for (const auto& [first_gid, tileset] : map_.tilesets.by_first_gid) {
      if (tileset->sheet_image) {
        assets_.load_image(*tileset->sheet_image);
      }
    }

    const std::vector<Layer::Depth> depths = compute_layer_depths();
    for (std::size_t index = 0; index < map_.layers.size(); ++index) {
      add_layer(map_.layers[index], depths[index]);
    }
    return std::move(client_map_);
  }

 private:
  // Returns the depth of each layer. A layer below a visible tile layer that is neither a collision
  // nor a foreground layer defaults to `Layer::Depth::flat`; the layer's `above` or `flat` property
  // overrides the default.
  std::vector<Layer::Depth> compute_layer_depths() {
    std::vector<Layer::Depth> depths;
    bool is_below_tile_layer = false;
    for (const tiled::Layer& layer : map_.layers | std::views::reverse) {
      FieldsReader fields{layer.properties, "layer " + quote_string(layer.name), diagnostics_};
      if (fields.read_flag("above").value_or(false)) {
        depths.push_back(Layer::Depth::foreground);
        continue;
      }
      depths.push_back(fields.read_flag("flat").value_or(is_below_tile_layer)
                           ? Layer::Depth::flat
                           : Layer::Depth::y_sorted);
      is_below_tile_layer =
          is_below_tile_layer || (is_drawn_as_tiles(layer) && !layer.is_collision_layer);
    }
    std::ranges::reverse(depths);
    return depths;
  }

  void add_layer(const tiled::Layer& source, Layer::Depth depth) {
    const auto [red, green, blue, opacity] = source.tint;
    Layer layer{depth,
                source.objects.empty() ? to_point(map_, source.offset) : Point{},
                {to_byte(red), to_byte(green), to_byte(blue), to_byte(opacity)},
                to_point(map_, source.parallax * map_.tile_size),
                build_tiles(source),
                build_props(source)};
    if (source.image) {
      layer.image = assets_.load_layer_image(*source.image);
      layer.repeats_horizontally = source.repeats_horizontally;
      layer.repeats_vertically = source.repeats_vertically;
    }

    if (source.is_visible && (!layer.tiles.empty() || !layer.props.empty() || layer.image)) {
      client_map_.layers.push_back(std::move(layer));
    }
  }

  // Returns the tiles of `layer`, with tile ids replaced by sprite numbers. The result is empty if
  // `layer` is hidden or has no tiles.
  std::vector<Tile> build_tiles(const tiled::Layer& layer) {
    std::vector<Tile> tiles = layer.tiles;
    std::unordered_map<std::uint32_t, std::uint32_t> sprite_numbers;

    for (std::size_t index = 0; index < tiles.size(); ++index) {
      Tile& tile = tiles[index];
      if (tile.get_id() == 0) {
        tile = {};
        continue;
      }

      const auto [it, is_new] = sprite_numbers.try_emplace(tile.get_id());
      const auto tile_reference = is_new ? map_.tilesets.find(tile) : std::nullopt;
      if (is_new && !tile_reference && !std::exchange(has_unknown_tiles_, true)) {
        diagnostics_.add_warning(
            layer.position,
            fmt::format("tile {} at column {}, row {} of layer {} is in no tileset, so it and any "
                        "other such cells of this map are empty; erase it, or restore its tileset",
                        tile.get_id(), map_.first_tile.x + static_cast<int>(index % map_.width),
                        map_.first_tile.y + static_cast<int>(index / map_.width),
                        quote_string(layer.name)));
      }
      if (tile_reference && layer.is_visible) {
        it->second = intern_sprite(*tile_reference).get_id();
      }
      tile = it->second == 0 ? Tile{} : tile.replace_id(it->second);
    }
    return layer.is_visible && !sprite_numbers.empty() ? tiles : std::vector<Tile>{};
  }

  std::vector<Prop> build_props(const tiled::Layer& layer) {
    std::vector<const tiled::Object*> visible_objects;
    for (const tiled::Object& object : layer.objects) {
      if (object.tile && object.is_visible && layer.is_visible) {
        visible_objects.push_back(&object);
      }
    }
    if (!layer.uses_index_order) {
      std::ranges::sort(visible_objects, {}, [](const tiled::Object* object) {
        return std::pair{object->anchor.y, object};
      });
    }

    std::vector<Prop> props;
    for (const tiled::Object* object : visible_objects) {
      EntityDefinition* entity = entities_.find_entity(*object);
      if (entity != nullptr && entity->carryable) {
        entity->carryable->appearance =
            load_tile_image(*object->tile->tileset, object->tile->tile.get_id());
      } else if (entity == nullptr || entity->entity_class->is_drawn) {
        props.push_back(make_prop(*object, layer, entity));
      }
    }
    return props;
  }

  Prop make_prop(const tiled::Object& object, const tiled::Layer& layer,
                 const EntityDefinition* entity) {
    const tiled::Placement placement = compute_object_placement(object, layer.offset);
    Prop prop{intern_sprite(*object.tile),
              to_point(map_, placement.transform_point({0.5, 0.5})),
              to_point(map_, placement.size),
              static_cast<float>(std::fmod(object.rotation_degrees, 360)),
              compute_bounds(map_, compute_outline(object, layer.offset)).max_corner.y,
              to_byte(object.opacity),
              entity != nullptr ? entity->name : ""};

    if (entity != nullptr && entity->properties.entries.contains("open_tile")) {
      const auto& [tileset, tile] = *object.tile;
      const auto id = static_cast<std::uint32_t>(entity->properties.get_number("open_tile"));
      if (tileset->has_tile(id)) {
        prop.open_tile = intern_sprite({tileset, tile.replace_id(id)});
      } else {
        diagnostics_.add_error(
            object.position,
            fmt::format("the open_tile of {} is {}, and tileset {} has no tile with that id",
                        quote_string(entity->name), id, quote_string(tileset->name)));
      }
    }
    return prop;
  }

  // Returns `tile_reference.tile` with its id replaced by the sprite number and its flip flags
  // preserved. The sprite is created on first use.
  Tile intern_sprite(tiled::TileReference tile_reference) {
    const std::uint32_t id = tile_reference.tile.get_id();
    const auto [it, is_new] =
        sprite_numbers_.try_emplace({tile_reference.tileset, id}, client_map_.sprites.size() + 1);
    if (is_new) {
      const tiled::Placement placement =
          compute_cell_placement(map_, {tile_reference.tileset, Tile{id}});
      Sprite& sprite = client_map_.sprites.emplace_back();
      sprite.size = to_point(map_, placement.size);
      sprite.offset = to_point(map_, placement.transform_point({0, 1}));

      for (const auto& [frame_tile_id, duration] :
           tile_reference.tileset->get_metadata(id).frames) {
        sprite.frames.push_back(
            {load_tile_image(*tile_reference.tileset,
                             tile_reference.tileset->has_tile(frame_tile_id) ? frame_tile_id : id),
             duration});
      }
      if (sprite.frames.empty()) {
        sprite.frames.push_back({load_tile_image(*tile_reference.tileset, id)});
      }
    }
    return tile_reference.tile.replace_id(it->second);
  }

  ImageRegion load_tile_image(const tiled::Tileset& tileset, std::uint32_t id) {
    const auto [image, corner, size] = tileset.get_image_region(id);
    const auto to_pixel_count = [](double pixels) {
      return static_cast<int>(std::min(pixels, 65'535.0));
    };
    return {assets_.load_image(image).image, image.transparent_colour, to_pixel_count(corner.x),
            to_pixel_count(corner.y),        to_pixel_count(size.x),   to_pixel_count(size.y)};
  }

  const tiled::Map& map_;
  MapEntities& entities_;
  AssetLoader& assets_;
  Diagnostics& diagnostics_;
  ClientMap client_map_;
  bool has_unknown_tiles_ = false;
  std::map<std::pair<const tiled::Tileset*, std::uint32_t>, std::uint32_t> sprite_numbers_;
};

}  // namespace

ClientMap build_render_layers(const tiled::Map& map, MapEntities& entities, AssetLoader& assets,
                              Diagnostics& diagnostics) {
  return RenderLayerBuilder{map, entities, assets, diagnostics}.build();
}

}  // namespace hearsay::content
