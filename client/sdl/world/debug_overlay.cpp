#include "client/sdl/world/debug_overlay.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include <fmt/core.h>

#include "shared/spatial/polygon.h"

namespace hearsay::sdl {
namespace {

using client::Viewport;

constexpr Palette palette;
constexpr Colour wall_colour{220, 40, 40, 110};
constexpr Colour low_wall_colour{240, 170, 40, 110};
constexpr Colour area_colour{80, 160, 255, 50};

void draw_collision_cells(Canvas& canvas, const StaticCollision& static_collision,
                          const Viewport& viewport) {
  const auto [min_corner, max_corner] = viewport.get_visible_area();
  for (int row = std::max(min_corner.y / metre, 0);
       row <= std::min(max_corner.y / metre, static_collision.solid.height - 1); ++row) {
    for (int column = std::max(min_corner.x / metre, 0);
         column <= std::min(max_corner.x / metre, static_collision.solid.width - 1); ++column) {
      const int tile_index = (row * static_collision.solid.width) + column;
      for (std::uint64_t cells = static_collision.solid.tiles[tile_index]; cells != 0;
           cells &= cells - 1) {
        const int bit_index = std::countr_zero(cells);
        const Point corner{
            (column * metre) +
                (bit_index % CollisionMask::cells_per_tile * CollisionMask::cell_size),
            (row * metre) + (bit_index / CollisionMask::cells_per_tile * CollisionMask::cell_size)};
        const bool is_opaque = ((static_collision.opaque.tiles[tile_index] >> bit_index) & 1) != 0;
        canvas.fill_rect(
            to_rect(viewport.to_screen(
                Box{corner, corner + Point{CollisionMask::cell_size, CollisionMask::cell_size}})),
            is_opaque ? wall_colour : low_wall_colour);
      }
    }
  }
}

}  // namespace

void draw_debug_overlay(
    Canvas& canvas, TextRenderer& text_renderer, const ClientMap& map, const Viewport& viewport,
    const std::function<std::optional<Point>(const MapEntity&)>& find_position) {
  draw_collision_cells(canvas, map.static_collision, viewport);

  for (const MapEntity& map_entity : map.map_entities) {
    const auto optional_position = find_position(map_entity);
    const Point position = optional_position.value_or(Point{});
    if (!optional_position || !(intersects(viewport.get_visible_area(), map_entity.area) ||
                                contains(viewport.get_visible_area(), position))) {
      continue;
    }

    if (map_entity.range > 0) {
      canvas.draw_ellipse(to_rect(viewport.to_screen(make_centred_box(position, map_entity.range))),
                          map_entity.kind == "slot" ? palette.gold : palette.paper);
    }
    if ((map_entity.range == 0 && !map_entity.body && map_entity.kind != "action_point") ||
        map_entity.barrier) {
      for (const Box box : split_into_boxes(map_entity)) {
        canvas.draw_panel(to_rect(viewport.to_screen(box)), area_colour,
                          map_entity.polygon.empty() ? palette.paper : area_colour);
      }
    }

    const Point pivot = viewport.to_screen(position);
    const Label label{map_entity.name, 11};
    const SDL_Point size = text_renderer.measure(label);
    canvas.fill_rect({pivot.x - 2, pivot.y - 2, 5, 5}, palette.accent);
    canvas.fill_rect({pivot.x + 4, pivot.y + 2, size.x, size.y}, palette.shade);
    text_renderer.draw(label, {pivot.x + 4, pivot.y + 2}, palette.paper);
  }
}

}  // namespace hearsay::sdl
