#pragma once

#include <vector>

#include "server/content/maps/tiled/document.h"

namespace hearsay::content::tiled {

// A rectangle of a layer's tiles. A layer of a finite map is a single chunk.
struct Chunk {
  Point corner;
  Point size;
  std::vector<Tile> tiles;
};

// Decodes the tiles in `tile_container`, which is `data` or one of its chunks, in any Tiled
// encoding and compression. At most `tile_count` tiles are decompressed. Reports an error and
// returns an empty vector unless the data has exactly `tile_count` tiles.
std::vector<Tile> read_tile_data(const Document& document, Node data, Node tile_container,
                                 std::size_t tile_count);

}  // namespace hearsay::content::tiled
