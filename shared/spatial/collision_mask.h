#pragma once

#include <cstdint>
#include <vector>

#include "shared/spatial/geometry.h"

namespace hearsay {

// A bitmap of a map's blocked areas, with 8 × 8 cells per tile. Everything outside the map is
// blocked.
struct CollisionMask {
  static constexpr int cells_per_tile = 8;
  static constexpr Millimetres cell_size = metre / cells_per_tile;

  int width = 0;  // The width of the map, in tiles.
  int height = 0;
  // One bitmask of blocked cells per tile. Tiles and bits are both in row-major order.
  std::vector<std::uint64_t> tiles;

  // The side length of a square block of tiles. `occupied_blocks` records whether each block has a
  // blocked cell. A query in an open area reads only that summary, which stays in the CPU cache
  // when `tiles` does not.
  static constexpr int tiles_per_block = 8;
  std::vector<bool> occupied_blocks;
  HEARSAY_NAMED_FIELDS((width, "width"), (height, "height"), (tiles, "tiles"),
                       (occupied_blocks, "blocks"))
};

CollisionMask make_collision_mask(int width, int height, std::vector<std::uint64_t> tiles);
CollisionMask make_empty_mask(int width, int height);

// Marks every cell that `box` overlaps as blocked.
void fill_box(CollisionMask& mask, Box box);

// Marks the bits `cells` of the tile at column `tile.x` and row `tile.y` as blocked. Does nothing
// if the tile is outside the map.
void fill_tile_cells(CollisionMask& mask, Point tile, std::uint64_t cells);

// Returns whether `box` overlaps a blocked cell or extends outside the map.
bool intersects_mask(const CollisionMask& mask, Box box);

struct StaticCollision {
  CollisionMask solid;  // The cells that block movement.
  // The cells that also block interaction. A low wall, such as a counter, is only in `solid`.
  CollisionMask opaque;
  HEARSAY_NAMED_FIELDS((solid, "solid"), (opaque, "opaque"))
};

}  // namespace hearsay
