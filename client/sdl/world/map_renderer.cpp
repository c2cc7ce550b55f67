#include "client/sdl/world/map_renderer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "shared/core/limits.h"

namespace hearsay::sdl {
namespace {

const ImageRegion& get_sprite_frame(const Sprite& sprite, Time now) {
  Time cycle_duration{};
  for (const Frame& frame : sprite.frames) {
    cycle_duration += frame.duration;
  }

  Time remaining_time = cycle_duration == Time{} ? cycle_duration : now % cycle_duration;
  for (const Frame& frame : sprite.frames) {
    remaining_time -= frame.duration;
    if (remaining_time < Time{}) {
      return frame.region;
    }
  }
  return sprite.frames.front().region;
}

// Returns an upper bound on the distance by which a tile of `map` extends beyond its cell.
Millimetres compute_max_tile_overhang(const ClientMap& map) {
  Millimetres overhang = 0;
  for (const auto& [frames, size, offset] : map.sprites) {
    overhang =
        std::max(overhang, std::max(size.x, size.y) + std::abs(offset.x) + std::abs(offset.y));
  }
  return overhang;
}

// Returns the first and last coordinates at which an image is drawn along one axis.
std::pair<int, int> compute_repeat_range(bool is_repeating, int start, int length,
                                         int screen_extent) {
  return is_repeating ? std::pair{(start % length) - length, screen_extent}
                      : std::pair{start, start};
}

}  // namespace

void MapRenderer::draw(DepthSortedDraws sorted_draws,
                       const std::function<void()>& draw_ground_overlay) {
  for (const Layer& layer : map_.layers) {
    if (layer.depth != Layer::Depth::foreground) {
      draw_layer(layer, sorted_draws);
    }
  }
  draw_ground_overlay();

  for (const auto& [depth, draw_upright] : sorted_draws) {
    draw_upright();
  }

  for (const Layer& layer : map_.layers) {
    if (layer.depth == Layer::Depth::foreground) {
      draw_layer(layer, sorted_draws);
    }
  }
}

void MapRenderer::draw_layer(const Layer& layer, DepthSortedDraws& sorted_draws) {
  Point offset = layer.offset;
  if (has_parallax) {
    const auto compute_parallax_offset = [](double centre, Millimetres origin, Millimetres speed) {
      return static_cast<Millimetres>(std::clamp<double>(
          (centre - (origin / double{metre})) * (metre - speed), -max_offset, max_offset));
    };
    offset = offset +
             Point{compute_parallax_offset(viewport_.x, map_.parallax_origin.x, layer.parallax.x),
                   compute_parallax_offset(viewport_.y, map_.parallax_origin.y, layer.parallax.y)};
  }

  if (layer.image) {
    draw_image_layer(layer, offset);
  }
  if (!layer.tiles.empty()) {
    draw_tiles(layer, offset, sorted_draws);
  }
  draw_props(layer, offset, sorted_draws);
}

void MapRenderer::draw_tiles(const Layer& layer, Point offset, DepthSortedDraws& sorted_draws) {
  const Millimetres overhang = compute_max_tile_overhang(map_);
  const Point min_corner =
      viewport_.get_visible_area().min_corner - offset - Point{overhang, overhang};
  const Point max_corner =
      viewport_.get_visible_area().max_corner - offset + Point{overhang, overhang};
  const Point first_cell{std::max(min_corner.x / metre, 0), std::max(min_corner.y / metre, 0)};
  const Point last_cell{std::min(max_corner.x / metre, map_.get_width() - 1),
                        std::min(max_corner.y / metre, map_.get_height() - 1)};

  for (int row = 0; row <= last_cell.y - first_cell.y; ++row) {
    for (int column = 0; column <= last_cell.x - first_cell.x; ++column) {
      const Point cell{map_.draws_right_to_left ? last_cell.x - column : first_cell.x + column,
                       map_.draws_bottom_to_top ? last_cell.y - row : first_cell.y + row};
      const Tile tile = layer.tiles[(cell.y * map_.get_width()) + cell.x];
      if (tile.get_id() == 0) {
        continue;
      }

      const Sprite& sprite = map_.sprites[tile.get_id() - 1];
      const Point size = tile.is_transposed() ? Point{sprite.size.y, sprite.size.x} : sprite.size;
      const Point base_position =
          offset + sprite.offset + Point{cell.x * metre, (cell.y + 1) * metre};
      const DrawParameters parameters{viewport_.to_screen(Box{base_position - Point{0, size.y},
                                                              base_position + Point{size.x, 0}}),
                                      tile, 0, layer.tint};
      if (layer.depth == Layer::Depth::y_sorted && size.y > metre) {
        sorted_draws.insert({base_position.y, [this, parameters] { draw_sprite(parameters); }});
      } else {
        draw_sprite(parameters);
      }
    }
  }
}

void MapRenderer::draw_props(const Layer& layer, Point offset, DepthSortedDraws& sorted_draws) {
  const Box visible_area = viewport_.get_visible_area();
  for (const Prop& map_prop : layer.props) {
    const std::optional<Prop> prop =
        map_prop.entity_name.empty() ? map_prop : resolve_prop_(map_prop);
    if (!prop || prop->tile.get_id() == 0 ||
        !intersects(visible_area, make_centred_box(prop->centre + offset,
                                                   std::max(prop->size.x, prop->size.y)))) {
      continue;
    }

    const Point corner = prop->centre + offset - Point{prop->size.x / 2, prop->size.y / 2};
    DrawParameters parameters{viewport_.to_screen(Box{corner, corner + prop->size}), prop->tile,
                              prop->rotation_degrees, layer.tint};
    parameters.tint.alpha = static_cast<std::uint8_t>(layer.tint.alpha * prop->alpha / 255);
    if (layer.depth == Layer::Depth::y_sorted && prop->baseline_y != flat_sort_depth) {
      sorted_draws.insert({prop->baseline_y, [this, parameters] { draw_sprite(parameters); }});
    } else {
      draw_sprite(parameters);
    }
  }
}

void MapRenderer::draw_image_layer(const Layer& layer, Point offset) {
  const Point image_size = texture_cache_.get_size(*layer.image);
  const Point size{
      static_cast<int>(std::lround(image_size.x * viewport_.pixels_per_metre_x / map_.tile_width)),
      static_cast<int>(
          std::lround(image_size.y * viewport_.pixels_per_metre_y / map_.tile_height))};
  if (size.x == 0 || size.y == 0) {
    return;
  }

  const Point corner = viewport_.to_screen(offset);
  const auto [left, right] =
      compute_repeat_range(layer.repeats_horizontally, corner.x, size.x, viewport_.screen_size.x);
  const auto [top, bottom] =
      compute_repeat_range(layer.repeats_vertically, corner.y, size.y, viewport_.screen_size.y);
  for (int y = top; y <= bottom; y += size.y) {
    for (int x = left; x <= right; x += size.x) {
      texture_cache_.draw(*layer.image, {{{x, y}, Point{x, y} + size}, {}, 0, layer.tint});
    }
  }
}

void MapRenderer::draw_sprite(const DrawParameters& parameters) {
  texture_cache_.draw(get_sprite_frame(map_.sprites[parameters.tile.get_id() - 1], now_),
                      parameters);
}

}  // namespace hearsay::sdl
