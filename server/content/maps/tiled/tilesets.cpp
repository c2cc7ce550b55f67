
#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "server/content/files/images.h"
#include "server/content/maps/tiled/resource_cache.h"

namespace hearsay::content::tiled {
namespace {

Pixels parse_object_alignment(std::string_view name) {
  if (name.empty() || name == "unspecified") {
    return {0, 1};
  }
  const auto get_axis_fraction = [&](std::string_view low_edge, std::string_view high_edge) {
    return 0.5 + (name.contains(high_edge) ? 0.5 : 0) - (name.contains(low_edge) ? 0.5 : 0);
  };
  return {get_axis_fraction("left", "right"), get_axis_fraction("top", "bottom")};
}

// Sets `tileset.column_count` and `tileset.tile_count`. As in Tiled, the counts and image size
// stored in `node` are used only if the actual image `size` is nullopt.
void compute_sheet_grid(const Document& document, Node node, std::optional<ImageSize> size,
                        Tileset& tileset) {
  const auto read_stored_integer = [&](Node owner, const char* name, int max_value) {
    return document.read_integer(owner, name, 0, max_value);
  };
  const auto count_tiles = [&](int pixels, double tile_pixels) {
    return std::max(std::min(pixels, max_pixels) - tileset.margin + tileset.spacing, 0) /
           std::max(static_cast<int>(tile_pixels) + tileset.spacing, 1);
  };
  const Node image = node.child("image");
  const int stored_columns = size ? 0 : read_stored_integer(node, "columns", max_pixels);
  const int stored_count = size ? 0 : read_stored_integer(node, "tilecount", Tile::id_mask);
  const auto [width, height] = size ? *size
                                    : ImageSize{read_stored_integer(image, "width", max_pixels),
                                                read_stored_integer(image, "height", max_pixels)};

  tileset.column_count =
      std::max(stored_columns > 0 ? stored_columns : count_tiles(width, tileset.tile_size.x), 1);
  tileset.tile_count = stored_count > 0
                           ? stored_count
                           : tileset.column_count * count_tiles(height, tileset.tile_size.y);
}

std::optional<ImageSize> measure_image(WorldFiles& files, const Image& image) {
  if (get_file_kind(image.file) != FileKind::image) {
    return std::nullopt;
  }
  return read_image_size(files.read(image.file).value_or(ByteView{}));
}

}  // namespace

Tilesets ResourceCache::read_tilesets(const Document& document, Node owner) {
  Tilesets tilesets;
  for (const Node node : owner.children("tileset")) {
    tilesets.by_first_gid[document.read_integer(node, "firstgid", 1, Tile::id_mask)] =
        node.attribute("source").empty()
            ? std::make_shared<const Tileset>(read_tileset(document, node))
            : load_external_tileset(document, node);
  }
  return tilesets;
}

bool ResourceCache::check_file_reference(const Document& document, Node reference,
                                         const char* attribute, std::string_view file_description) {
  const std::string name = document.resolve_file_attribute(reference, attribute);
  const auto bytes = files.read(name);
  if (!bytes) {
    document.report_error(reference, fmt::format("the {} {} {}", file_description,
                                                 quote_string(name), bytes.error()));
  }
  return bytes.has_value();
}

std::shared_ptr<const Tileset> ResourceCache::load_external_tileset(const Document& document,
                                                                    Node reference) {
  const std::string name = document.resolve_file_attribute(reference, "source");
  const auto [entry, is_new] =
      tilesets_.try_emplace(name, std::make_shared<const Tileset>(Tileset{.is_unreadable = true}));

  if (check_file_reference(document, reference, "source", "tileset") && is_new) {
    Document external_document{name, files, diagnostics};
    if (const Node root = external_document.parse_root("tileset"); !root.empty()) {
      entry->second = std::make_shared<const Tileset>(read_tileset(external_document, root));
    }
  }
  return entry->second;
}

Tileset ResourceCache::read_tileset(const Document& document, Node node) {
  const auto has_attribute_value = [&](const char* attribute, std::string_view expected_value) {
    return node.attribute(attribute).value() == expected_value;
  };
  Tileset tileset{.name = node.attribute("name").value(),
                  .sheet_image = document.read_image(node),
                  .margin = document.read_integer(node, "margin", 0, max_pixels),
                  .spacing = document.read_integer(node, "spacing", 0, max_pixels),
                  .offset = document.read_pixels(node.child("tileoffset"), "x", "y"),
                  .alignment = parse_object_alignment(node.attribute("objectalignment").value()),
                  .fits_grid = has_attribute_value("tilerendersize", "grid"),
                  .keeps_aspect = has_attribute_value("fillmode", "preserve-aspect-fit")};

  if (tileset.sheet_image) {
    tileset.tile_size = {document.read_number(node, "tilewidth", {1, max_pixels}),
                         document.read_number(node, "tileheight", {1, max_pixels})};
    compute_sheet_grid(document, node, measure_image(files, *tileset.sheet_image), tileset);
  }
  for (const Node tile : node.children("tile")) {
    tileset.tile_metadata[tile.attribute("id").as_uint()] = read_tile_metadata(document, tile);
  }
  return tileset;
}

TileMetadata ResourceCache::read_tile_metadata(const Document& document, Node tile) {
  TileMetadata metadata{tile.attribute("class").as_string(tile.attribute("type").value()),
                        custom_types.read_properties(document, tile)};

  if (const auto image = document.read_image(tile)) {
    const auto size = measure_image(files, *image);
    const auto read_dimension = [&](const char* name, int ImageSize::* dimension) {
      const int pixels = size ? (*size).*dimension
                              : document.read_integer(tile.child("image"), name, 0, max_pixels);
      return document.read_number(tile, name, {1, max_pixels}, std::max(pixels, 1));
    };
    metadata.image_region = {
        *image,
        {document.read_number(tile, "x", {0, max_pixels}),
         document.read_number(tile, "y", {0, max_pixels})},
        {read_dimension("width", &ImageSize::width), read_dimension("height", &ImageSize::height)}};
  }
  for (const Node shape : tile.child("objectgroup").children("object")) {
    metadata.shapes.push_back(read_object(document, shape, {}));
  }
  for (const Node frame : tile.child("animation").children("frame")) {
    metadata.frames.emplace_back(frame.attribute("tileid").as_uint(),
                                 frame.attribute("duration").as_uint());
  }
  return metadata;
}

}  // namespace hearsay::content::tiled
