#include "shared/spatial/collision_mask.h"

#include <algorithm>
#include <utility>

namespace hearsay {
namespace {

// Returns the bits of the cells that `box` overlaps in the tile at `column` and `row`.
std::uint64_t compute_overlapped_cells(Box box, int column, int row) {
  const auto get_cell_range = [](Millimetres low, Millimetres high, int tile) {
    const int first = std::max(low - (tile * metre), 0) / CollisionMask::cell_size;
    const int last = std::min(high - 1 - (tile * metre), metre - 1) / CollisionMask::cell_size;
    return std::pair{first, last};
  };
  const auto [left, right] = get_cell_range(box.min_corner.x, box.max_corner.x, column);
  const auto [top, bottom] = get_cell_range(box.min_corner.y, box.max_corner.y, row);

  const std::uint64_t column_bits = (0xffU << left) & (0xffU >> (7 - right));
  const std::uint64_t row_bits = (~0ULL << (8 * top)) & (~0ULL >> (8 * (7 - bottom)));
  return (column_bits * 0x0101'0101'0101'0101ULL) & row_bits;
}

int get_block_index(const CollisionMask& mask, int column, int row) {
  return (row / CollisionMask::tiles_per_block *
          ((mask.width / CollisionMask::tiles_per_block) + 1)) +
         (column / CollisionMask::tiles_per_block);
}

bool is_in_empty_blocks(const CollisionMask& mask, Box box) {
  constexpr int block_size = CollisionMask::tiles_per_block;
  for (int row = box.min_corner.y / metre / block_size * block_size; row * metre < box.max_corner.y;
       row += block_size) {
    for (int column = box.min_corner.x / metre / block_size * block_size;
         column * metre < box.max_corner.x; column += block_size) {
      if (mask.occupied_blocks[get_block_index(mask, column, row)]) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

CollisionMask make_collision_mask(int width, int height, std::vector<std::uint64_t> tiles) {
  CollisionMask mask{width, height, std::move(tiles)};
  mask.occupied_blocks.resize(get_block_index(mask, width, height) + 1);
  for (int index = 0; index < width * height; ++index) {
    if (mask.tiles[index] != 0) {
      mask.occupied_blocks[get_block_index(mask, index % width, index / width)] = true;
    }
  }
  return mask;
}

CollisionMask make_empty_mask(int width, int height) {
  return make_collision_mask(width, height,
                             std::vector<std::uint64_t>(static_cast<std::size_t>(width) * height));
}

void fill_box(CollisionMask& mask, Box box) {
  box.min_corner = {std::max(box.min_corner.x, 0), std::max(box.min_corner.y, 0)};
  box.max_corner = {std::min(box.max_corner.x, mask.width * metre),
                    std::min(box.max_corner.y, mask.height * metre)};
  if (box.min_corner.x >= box.max_corner.x || box.min_corner.y >= box.max_corner.y) {
    return;
  }

  for (int row = box.min_corner.y / metre; row * metre < box.max_corner.y; ++row) {
    for (int column = box.min_corner.x / metre; column * metre < box.max_corner.x; ++column) {
      fill_tile_cells(mask, {column, row}, compute_overlapped_cells(box, column, row));
    }
  }
}

void fill_tile_cells(CollisionMask& mask, Point tile, std::uint64_t cells) {
  if (cells != 0 && contains({{}, {mask.width, mask.height}}, tile)) {
    mask.tiles[(tile.y * mask.width) + tile.x] |= cells;
    mask.occupied_blocks[get_block_index(mask, tile.x, tile.y)] = true;
  }
}

bool intersects_mask(const CollisionMask& mask, Box box) {
  if (box.min_corner.x < 0 || box.min_corner.y < 0 || box.max_corner.x > mask.width * metre ||
      box.max_corner.y > mask.height * metre) {
    return true;
  }
  if (is_in_empty_blocks(mask, box)) {
    return false;
  }

  for (int row = box.min_corner.y / metre; row * metre < box.max_corner.y; ++row) {
    for (int column = box.min_corner.x / metre; column * metre < box.max_corner.x; ++column) {
      const std::uint64_t blocked_cells = mask.tiles[(row * mask.width) + column];
      if (blocked_cells != 0 && (blocked_cells & compute_overlapped_cells(box, column, row)) != 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace hearsay
