#pragma once

// Computes where Tiled draws tiles and objects, in pixels from the top left corner of the map.

#include <span>
#include <vector>

#include "server/content/maps/tiled/map.h"

namespace hearsay::content::tiled {

// The transform of a drawn tile: a rectangle that is flipped according to the flags in `flips`, and
// then rotated about `anchor`.
struct Placement {
  Pixels anchor;
  Pixels corner;  // The top left corner, relative to `anchor`.
  Pixels size;
  double rotation_degrees = 0;
  Tile flips;

  // Flips, scales and rotates `normalized_point`, whose coordinates are fractions of `size`, and
  // returns its position on the map.
  [[nodiscard]] Pixels transform_point(Pixels normalized_point) const;
};

// Returns the placement of a tile in a tile layer, relative to the bottom left corner of its cell.
Placement compute_cell_placement(const Map& map, TileReference tile_reference);

Placement compute_object_placement(const Object& object, Pixels layer_offset);

// Returns the vertices of `object`. A curve is approximated by a polygon, and all the vertices of a
// point object coincide.
std::vector<Pixels> compute_outline(const Object& object, Pixels layer_offset);

// Converts `pixels` to world coordinates, in which a tile is one metre square.
Point to_point(const Map& map, Pixels pixels);
Box compute_bounds(const Map& map, std::span<const Pixels> outline);

}  // namespace hearsay::content::tiled
