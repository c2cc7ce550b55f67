#pragma once

// The data model of a Tiled map, in pixels and without game semantics. The model is independent of
// the file format: templates are expanded, and groups are flattened into their layers.

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/content/toml/fields_reader.h"
#include "shared/messages/client_map.h"

namespace hearsay::content::tiled {

struct Pixels {
  double x = 0;
  double y = 0;
};

inline Pixels operator+(Pixels a, Pixels b) {
  return {a.x + b.x, a.y + b.y};
}

inline Pixels operator-(Pixels a, Pixels b) {
  return {a.x - b.x, a.y - b.y};
}

inline Pixels operator*(Pixels a, Pixels b) {
  return {a.x * b.x, a.y * b.y};
}

struct Image {
  std::string file;
  std::optional<std::uint32_t> transparent_colour;
  SourceLocation position;
};

// The region of an image that one tile occupies.
struct TileImageRegion {
  Image image;
  Pixels corner;
  Pixels size;
};

struct Tileset;

// A reference from a layer or an object to a tile of a tileset.
struct TileReference {
  const Tileset* tileset = nullptr;
  Tile tile;  // The tile, with an id that is local to `tileset`.
};

struct Object {
  enum class Shape : std::uint8_t { rectangle, ellipse, capsule, polygon, polyline, none };

  int id = 0;
  std::string name;
  std::string class_name;  // The object's class in Tiled.
  Pixels anchor;           // The object's position and centre of rotation.
  Pixels size;
  double rotation_degrees = 0;
  double opacity = 1;
  bool is_visible = true;
  Shape shape = Shape::rectangle;
  std::vector<Pixels> points;
  std::optional<TileReference> tile;
  std::vector<Field> properties;
  SourceLocation position;
};

// The data that a tileset stores for one tile.
struct TileMetadata {
  std::string class_name;
  std::vector<Field> properties;
  std::optional<TileImageRegion> image_region;  // Set only if the tileset is an image collection.
  std::vector<Object> shapes;
  std::vector<std::pair<std::uint32_t, std::chrono::milliseconds>> frames;
};

struct Tileset {
  std::string name;
  // Whether the tileset failed to load. If true, `has_tile` returns true for every id, to avoid
  // cascading errors.
  bool is_unreadable = false;
  std::optional<Image> sheet_image;
  std::uint32_t tile_count = 0;
  int column_count = 1;
  int margin = 0;
  int spacing = 0;
  Pixels tile_size;
  Pixels offset;
  // The anchor of a tile object, as fractions of the object's size.
  Pixels alignment{0, 1};
  bool fits_grid = false;
  bool keeps_aspect = false;
  std::map<std::uint32_t, TileMetadata> tile_metadata;

  [[nodiscard]] bool has_tile(std::uint32_t id) const;
  [[nodiscard]] TileImageRegion get_image_region(std::uint32_t id) const;
  [[nodiscard]] const TileMetadata& get_metadata(std::uint32_t id) const;
};

// The tilesets of a map or a template, keyed by the first global tile id (gid) of each.
struct Tilesets {
  std::map<std::uint32_t, std::shared_ptr<const Tileset>> by_first_gid;

  // Returns the tileset and local id for the global id of `tile`, or nullopt if no tileset has that
  // tile.
  [[nodiscard]] std::optional<TileReference> find(Tile tile) const;
};

struct Layer {
  std::string name;
  // Whether the layer or an enclosing group has a collision layer name.
  bool is_collision_layer = false;
  bool is_visible = true;
  Pixels offset;  // The layer's offset from the top left corner of the map.
  Pixels parallax{1, 1};
  // The tint colour, as red, green, blue and opacity components.
  std::array<double, 4> tint{1, 1, 1, 1};
  std::vector<Field> properties;
  SourceLocation position;

  std::vector<Tile> tiles;  // The tiles of the entire map, in row-major order.
  std::vector<Object> objects;
  // If true, objects are drawn in file order and are not sorted by y.
  bool uses_index_order = false;
  std::optional<Image> image;
  bool repeats_horizontally = false;
  bool repeats_vertically = false;
};

struct Map {
  std::string file;
  // The coordinates of the top left tile, which differ from (0, 0) only in an infinite map.
  Point first_tile;
  int width = 0;
  int height = 0;
  Pixels tile_size;
  std::optional<Colour> background;
  std::string render_order;
  Pixels parallax_origin;
  Tilesets tilesets;
  std::vector<Layer> layers;
};

}  // namespace hearsay::content::tiled
