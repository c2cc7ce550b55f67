#include "server/content/maps/tiled/tile_data.h"

#include <charconv>
#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include "shared/core/strings.h"

namespace hearsay::content::tiled {
namespace {

using TileDecodeResult = std::expected<std::vector<Tile>, std::string>;

TileDecodeResult decode_csv_tiles(std::string_view text, std::size_t tile_count) {
  const auto is_separator = [](char byte) { return byte == ',' || (byte >= '\0' && byte <= ' '); };
  std::vector<Tile> tiles;
  tiles.reserve(tile_count);

  const char* const text_end = std::to_address(text.end());
  for (const char* cursor = std::to_address(text.begin());
       (cursor = std::find_if_not(cursor, text_end, is_separator)) != text_end;) {
    const auto [end, error] = std::from_chars(cursor, text_end, tiles.emplace_back().bits);
    if (error != std::errc{} || (end != text_end && !is_separator(*end))) {
      const std::string_view cell{cursor, std::find_if(cursor, text_end, is_separator)};
      return std::unexpected{
          fmt::format("has {}, which is not a tile's number", quote_string(cell.substr(0, 20)))};
    }
    cursor = end;
  }
  return tiles;
}

TileDecodeResult decode_xml_tiles(Node tile_container) {
  std::vector<Tile> tiles;
  for (const Node tile : tile_container.children("tile")) {
    tiles.push_back({tile.attribute("gid").as_uint()});
  }
  return tiles;
}

// Decompresses zlib or gzip data; zlib detects the format from the header. Returns nullopt if
// `compressed_bytes` is corrupt or the output exceeds `max_bytes`.
std::optional<Bytes> decompress_zlib(Bytes compressed_bytes, std::size_t max_bytes) {
  Bytes bytes(max_bytes);
  z_stream stream{.next_in = compressed_bytes.data(),
                  .avail_in = static_cast<uInt>(compressed_bytes.size()),
                  .next_out = bytes.data(),
                  .avail_out = static_cast<uInt>(bytes.size())};
  const bool is_complete =
      inflateInit2(&stream, MAX_WBITS + 32) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  return is_complete ? std::optional{std::move(bytes)} : std::nullopt;
}

std::optional<Bytes> decompress_zstd(const Bytes& compressed_bytes, std::size_t max_bytes) {
  Bytes bytes(max_bytes);
  const std::size_t size =
      ZSTD_decompress(bytes.data(), bytes.size(), compressed_bytes.data(), compressed_bytes.size());
  if (ZSTD_isError(size) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

TileDecodeResult decode_base64_tiles(std::string_view text, std::string_view compression,
                                     std::size_t tile_count) {
  std::optional<Bytes> bytes = Bytes(text.size());
  std::size_t size = 0;
  if (sodium_base642bin(bytes->data(), bytes->size(), text.data(), text.size(), " \t\r\n", &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::unexpected{"is not valid Base64"};
  }
  bytes->resize(size);

  if (compression == "zlib" || compression == "gzip") {
    bytes = decompress_zlib(*std::move(bytes), tile_count * sizeof(Tile));
  } else if (compression == "zstd") {
    bytes = decompress_zstd(*bytes, tile_count * sizeof(Tile));
  } else if (!compression.empty()) {
    return std::unexpected{
        fmt::format("has the unknown compression {}", quote_string(compression))};
  }
  if (!bytes) {
    return std::unexpected{
        fmt::format("is corrupt, or decompresses to more than {} tiles", tile_count)};
  }

  std::vector<Tile> tiles(bytes->size() / sizeof(Tile));
  for (std::size_t index = 0; index < tiles.size() * sizeof(Tile); ++index) {
    tiles[index / sizeof(Tile)].bits |= std::uint32_t{(*bytes)[index]}
                                        << (8 * (index % sizeof(Tile)));
  }
  return tiles;
}

TileDecodeResult decode_tiles(Node data, Node tile_container, std::size_t tile_count) {
  const std::string_view encoding = data.attribute("encoding").value();
  if (encoding == "csv") {
    return decode_csv_tiles(tile_container.child_value(), tile_count);
  }
  if (encoding == "base64") {
    return decode_base64_tiles(tile_container.child_value(), data.attribute("compression").value(),
                               tile_count);
  }
  return encoding.empty() ? decode_xml_tiles(tile_container)
                          : std::unexpected{"has the unknown encoding " + quote_string(encoding)};
}

}  // namespace

std::vector<Tile> read_tile_data(const Document& document, Node data, Node tile_container,
                                 std::size_t tile_count) {
  TileDecodeResult tiles = decode_tiles(data, tile_container, tile_count);
  if (tiles && tiles->size() == tile_count) {
    return *std::move(tiles);
  }

  const std::string error_message =
      tiles ? fmt::format("has {} tiles instead of {}", tiles->size(), tile_count) : tiles.error();
  document.report_error(
      tile_container,
      fmt::format("layer {} {}; save the map again from Tiled",
                  quote_string(data.parent().attribute("name").value()), error_message));
  return {};
}

}  // namespace hearsay::content::tiled
