#include "server/content/maps/tiled/placement.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "shared/core/limits.h"

namespace hearsay::content::tiled {
namespace {

Pixels rotate_point(Pixels point, double degrees) {
  if (degrees == 0) {
    return point;
  }
  const double angle = degrees * std::numbers::pi / 180;
  return {(point.x * std::cos(angle)) - (point.y * std::sin(angle)),
          (point.x * std::sin(angle)) + (point.y * std::cos(angle))};
}

// Returns the placement that scales `tile_reference` to fill a box of `box_size` whose bottom left
// corner is `bottom_left`.
Placement fit_tile(TileReference tile_reference, Pixels bottom_left, Pixels box_size) {
  const Pixels image_size =
      tile_reference.tileset->get_image_region(tile_reference.tile.get_id()).size;
  Pixels scale{box_size.x / std::max(image_size.x, 1.0), box_size.y / std::max(image_size.y, 1.0)};
  if (tile_reference.tileset->keeps_aspect) {
    scale.x = scale.y = std::min(scale.x, scale.y);
  }

  Pixels size = image_size * scale;
  bottom_left = bottom_left + ((box_size - size) * Pixels{0.5, -0.5}) +
                (tile_reference.tileset->offset * scale);
  if (tile_reference.tile.is_transposed()) {
    std::swap(size.x, size.y);
  }
  return {.corner = bottom_left - Pixels{0, size.y}, .size = size, .flips = tile_reference.tile};
}

// Returns a polygon that approximates `object`, which is an ellipse or a capsule with semicircular
// ends.
std::vector<Pixels> compute_rounded_outline(const Object& object) {
  constexpr int vertex_count = 32;
  const Pixels half_size = object.size * Pixels{0.5, 0.5};
  const double min_radius = std::min(half_size.x, half_size.y);
  const Pixels radius =
      object.shape == Object::Shape::ellipse ? half_size : Pixels{min_radius, min_radius};

  std::vector<Pixels> points;
  for (int vertex_index = 0; vertex_index < vertex_count; ++vertex_index) {
    const Pixels direction = rotate_point({1, 0}, (vertex_index + 0.5) * 360 / vertex_count);
    const Pixels quadrant_sign{std::copysign(1.0, direction.x), std::copysign(1.0, direction.y)};
    points.push_back(half_size + (quadrant_sign * (half_size - radius)) + (direction * radius));
  }
  return points;
}

}  // namespace

Pixels Placement::transform_point(Pixels normalized_point) const {
  if (flips.is_transposed()) {
    std::swap(normalized_point.x, normalized_point.y);
  }
  normalized_point = {flips.is_flipped_horizontally() ? 1 - normalized_point.x : normalized_point.x,
                      flips.is_flipped_vertically() ? 1 - normalized_point.y : normalized_point.y};
  return anchor + rotate_point(corner + (normalized_point * size), rotation_degrees);
}

Placement compute_cell_placement(const Map& map, TileReference tile_reference) {
  return fit_tile(
      tile_reference, {},
      tile_reference.tileset->fits_grid
          ? map.tile_size
          : tile_reference.tileset->get_image_region(tile_reference.tile.get_id()).size);
}

Placement compute_object_placement(const Object& object, Pixels layer_offset) {
  Placement placement{.size = object.size};
  if (const auto& tile_reference = object.tile) {
    placement =
        fit_tile(*tile_reference, (Pixels{0, 1} - tile_reference->tileset->alignment) * object.size,
                 object.size);
  }
  placement.anchor = layer_offset + object.anchor;
  placement.rotation_degrees = object.rotation_degrees;
  return placement;
}

std::vector<Pixels> compute_outline(const Object& object, Pixels layer_offset) {
  const Placement placement = compute_object_placement(object, layer_offset);
  const bool is_round =
      object.shape == Object::Shape::ellipse || object.shape == Object::Shape::capsule;
  std::vector<Pixels> points = is_round ? compute_rounded_outline(object) : object.points;
  if (points.empty()) {
    return {placement.transform_point({0, 0}), placement.transform_point({1, 0}),
            placement.transform_point({1, 1}), placement.transform_point({0, 1})};
  }

  for (Pixels& point : points) {
    point = placement.anchor + rotate_point(point, object.rotation_degrees);
  }
  return points;
}

Point to_point(const Map& map, Pixels pixels) {
  const auto to_millimetres = [](double tiles) {
    return static_cast<Millimetres>(
        std::lround(std::clamp<double>(tiles * metre, -max_offset, max_offset)));
  };
  return {to_millimetres(pixels.x / map.tile_size.x), to_millimetres(pixels.y / map.tile_size.y)};
}

Box compute_bounds(const Map& map, std::span<const Pixels> outline) {
  const auto [left, right] = std::ranges::minmax(outline, {}, &Pixels::x);
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Pixels::y);
  return {to_point(map, {left.x, top.y}), to_point(map, {right.x, bottom.y})};
}

}  // namespace hearsay::content::tiled
