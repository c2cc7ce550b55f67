#pragma once

// The client's representation of a map: its render layers, its collision and its named entities.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shared/core/ids.h"
#include "shared/messages/animations.h"
#include "shared/messages/entity_properties.h"
#include "shared/messages/image_region.h"
#include "shared/messages/theme.h"
#include "shared/spatial/collision_map.h"

namespace hearsay {

// A tile id, where 0 means no tile, and its flip flags. The bit layout is Tiled's.
struct Tile {
  static constexpr std::uint32_t id_mask = 0x0fff'ffffU;

  std::uint32_t bits = 0;

  [[nodiscard]] std::uint32_t get_id() const { return bits & id_mask; }
  [[nodiscard]] bool is_flipped_horizontally() const { return (bits & 0x8000'0000U) != 0; }
  [[nodiscard]] bool is_flipped_vertically() const { return (bits & 0x4000'0000U) != 0; }
  [[nodiscard]] bool is_transposed() const { return (bits & 0x2000'0000U) != 0; }

  // Returns a tile with the id `new_id` and the same flip flags.
  [[nodiscard]] Tile replace_id(std::uint32_t new_id) const { return {(bits & ~id_mask) | new_id}; }
};

struct Frame {
  ImageRegion region;
  std::chrono::milliseconds duration{};
  HEARSAY_NAMED_FIELDS((region, "cutout"), (duration, "length"))
};

// The appearance of a tile. A sprite is anchored at the bottom left corner of its cell.
struct Sprite {
  std::vector<Frame> frames;
  Point size;
  Point offset;
  HEARSAY_NAMED_FIELDS((frames, "frames"), (size, "size"), (offset, "offset"))
};

// A tile that is positioned independently of the grid.
struct Prop {
  Tile tile;
  Point centre;
  Point size;
  float rotation_degrees = 0;  // The clockwise rotation about `centre`.
  Millimetres baseline_y = 0;
  std::uint8_t alpha = 255;
  std::string entity_name;  // The entity that this prop depicts, or empty.
  Tile open_tile;
  HEARSAY_NAMED_FIELDS((tile, "tile"), (centre, "centre"), (size, "size"),
                       (rotation_degrees, "degrees"), (baseline_y, "feet"), (alpha, "alpha"),
                       (entity_name, "thing"), (open_tile, "when_open"))
};

// A render layer, which contains tiles, props or one image.
struct Layer {
  enum class Depth : std::uint8_t {
    flat,      // Drawn below the bodies.
    y_sorted,  // Props and tall tiles are depth-sorted with the bodies by their baselines.
    foreground,
  };

  Depth depth = Depth::flat;
  Point offset;
  Colour tint;
  // The distance that the layer scrolls per metre of camera movement.
  Point parallax{metre, metre};

  std::vector<Tile> tiles;  // The layer's tiles, in row-major order.
  std::vector<Prop> props;
  std::optional<ImageRegion> image;
  bool repeats_horizontally = false;
  bool repeats_vertically = false;
  HEARSAY_NAMED_FIELDS((depth, "depth"), (offset, "offset"), (tint, "tint"), (parallax, "parallax"),
                       (tiles, "tiles"), (props, "props"), (image, "picture"),
                       (repeats_horizontally, "repeats_across"),
                       (repeats_vertically, "repeats_down"))
};

// The initial state of an entity, which applies until the server sends an EntityView.
struct MapEntity {
  std::string name;
  std::string display_name;
  std::string kind;
  Point position;
  Box area;
  Millimetres range = 0;       // The interaction range, or 0 if the entity cannot be used.
  std::optional<BodyId> body;  // The id of the entity's body. Set only for an NPC.
  std::optional<Barrier> barrier;
  bool is_open = false;
  bool is_removed = false;
  bool has_prop = false;
  std::optional<ImageRegion> appearance;  // The image of an object, or of an action point's prop.
  EntityProperties properties;            // The subset of the properties that a client uses.
  EntityId id{};
  // The hash of the sound file. Set only for an action point.
  std::optional<FileHash> sound;
  // If true, the entity is an NPC from another map, and `position` is not valid on this map.
  bool is_from_other_map = false;
  std::vector<Point> polygon;  // The shape of a zone, or empty if the zone fills `area`.
  HEARSAY_NAMED_FIELDS((name, "name"), (display_name, "display_name"), (kind, "kind"),
                       (position, "position"), (area, "area"), (range, "range"), (body, "body"),
                       (barrier, "barrier"), (is_open, "is_open"), (is_removed, "is_gone"),
                       (has_prop, "has_prop"), (appearance, "look"), (properties, "settings"),
                       (id, "id"), (sound, "sound"), (is_from_other_map, "is_visitor"),
                       (polygon, "outline"))
};

struct Asset {
  FileHash file_hash{};
  std::uint32_t size = 0;
  HEARSAY_NAMED_FIELDS((file_hash, "file"), (size, "size"))
};

struct ClientMap {
  int tile_width = 0;  // The width of a tile, in pixels.
  int tile_height = 0;
  StaticCollision static_collision;
  // The map's top left corner in Tiled's coordinates. Nonzero only for an infinite map.
  Point origin;
  std::optional<Colour> background;
  bool draws_right_to_left = false;
  bool draws_bottom_to_top = false;
  Point parallax_origin;

  std::vector<Sprite> sprites;  // The tile sprites, indexed by tile id minus 1.
  std::vector<Layer> layers;
  std::vector<MapEntity> map_entities;  // The map's entities, sorted by name.
  std::vector<Asset> assets;            // The images and sounds to download before play starts.

  std::string name;
  IdVector<AnimationId, Animation> animations;
  Theme theme;
  bool is_indoors = false;
  HEARSAY_NAMED_FIELDS((tile_width, "tile_width"), (tile_height, "tile_height"),
                       (static_collision, "walls"), (origin, "origin"), (background, "background"),
                       (draws_right_to_left, "draws_leftwards"),
                       (draws_bottom_to_top, "draws_upwards"), (parallax_origin, "parallax_origin"),
                       (sprites, "sprites"), (layers, "layers"), (map_entities, "landmarks"),
                       (assets, "assets"), (name, "name"), (animations, "animations"),
                       (theme, "theme"), (is_indoors, "is_indoors"))

  [[nodiscard]] int get_width() const { return static_collision.solid.width; }
  [[nodiscard]] int get_height() const { return static_collision.solid.height; }
};

}  // namespace hearsay
