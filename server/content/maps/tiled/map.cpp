#include "server/content/maps/tiled/map.h"

#include <cstdint>

namespace hearsay::content::tiled {

bool Tileset::has_tile(std::uint32_t id) const {
  return is_unreadable ||
         (sheet_image ? id < tile_count : get_metadata(id).image_region.has_value());
}

TileImageRegion Tileset::get_image_region(std::uint32_t id) const {
  if (!sheet_image) {
    return get_metadata(id).image_region.value_or(TileImageRegion{.size = {1, 1}});
  }
  const auto [row, column] = std::div(static_cast<int>(id), column_count);
  return {*sheet_image,
          {margin + (column * (tile_size.x + spacing)), margin + (row * (tile_size.y + spacing))},
          tile_size};
}

const TileMetadata& Tileset::get_metadata(std::uint32_t id) const {
  static const TileMetadata empty_metadata;
  const auto it = tile_metadata.find(id);
  return it == tile_metadata.end() ? empty_metadata : it->second;
}

std::optional<TileReference> Tilesets::find(Tile tile) const {
  const auto next_tileset = by_first_gid.upper_bound(tile.get_id());
  if (next_tileset == by_first_gid.begin()) {
    return std::nullopt;
  }
  const auto& [first_gid, tileset] = *std::prev(next_tileset);
  const std::uint32_t id = tile.get_id() - first_gid;
  return tileset->has_tile(id) ? std::optional{TileReference{tileset.get(), tile.replace_id(id)}}
                               : std::nullopt;
}

}  // namespace hearsay::content::tiled
