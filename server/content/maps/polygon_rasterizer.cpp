#include "server/content/maps/polygon_rasterizer.h"

#include <algorithm>
#include <utility>

#include "shared/spatial/polygon.h"

namespace hearsay::content {
namespace {

constexpr Millimetres mask_cell_size = CollisionMask::cell_size;

void rasterize_line(CollisionMask& mask, Point from, Point to) {
  if (from.y > to.y) {
    std::swap(from, to);
  }
  for (Millimetres y = std::max(from.y, 0) / mask_cell_size * mask_cell_size;
       y <= std::min(to.y, mask.height * metre); y += mask_cell_size) {
    const bool is_horizontal = from.y == to.y;
    const Millimetres entry_x =
        is_horizontal ? from.x : interpolate_x(from, to, std::max(y, from.y));
    const Millimetres exit_x =
        is_horizontal ? to.x : interpolate_x(from, to, std::min(y + mask_cell_size - 1, to.y));
    fill_box(mask, {{std::min(entry_x, exit_x), y}, {std::max(entry_x, exit_x) + 1, y + 1}});
  }
}

}  // namespace

void rasterize_outline(CollisionMask& mask, std::span<const Point> vertices, bool is_closed) {
  const auto [left, right] = std::ranges::minmax(vertices, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(vertices, {}, &Point::y);
  const Box bounds{{left.x, top.y}, {right.x, bottom.y}};
  if (is_closed && (left.x == right.x || top.y == bottom.y)) {
    return;
  }

  // A polygon excludes its right and bottom edges. Otherwise a polygon that fills one tile would
  // also cover cells of the adjacent tiles.
  const auto inset_vertex = [&](Point vertex) {
    return is_closed ? Point{std::min(vertex.x, bounds.max_corner.x - 1),
                             std::min(vertex.y, bounds.max_corner.y - 1)}
                     : vertex;
  };
  for (std::size_t index = is_closed ? 0 : 1; index < vertices.size(); ++index) {
    rasterize_line(mask, inset_vertex(vertices[(index + vertices.size() - 1) % vertices.size()]),
                   inset_vertex(vertices[index]));
  }
  if (is_closed) {
    const Point clipped_max_corner{bounds.max_corner.x,
                                   std::min(bounds.max_corner.y, mask.height * metre)};
    for (const Box row : split_into_rows(vertices, {bounds.min_corner, clipped_max_corner})) {
      fill_box(mask, row);
    }
  }
}

}  // namespace hearsay::content
