#include "server/content/maps/tiled/read_map.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/content/maps/tiled/tile_data.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::content::tiled {
namespace {

// The maximum offset of a chunk from Tiled's origin, in tiles. A larger offset is a load error.
constexpr int max_chunk_offset = 50'000;

template <class Visitor>
void for_each_painted_tile(const std::vector<Chunk>& chunks, Visitor visitor) {
  for (const auto& [corner, size, tiles] : chunks) {
    for (int index = 0; index < std::ssize(tiles); ++index) {
      if (tiles[index].get_id() != 0) {
        visitor(corner + Point{index % size.x, index / size.x}, tiles[index]);
      }
    }
  }
}

class MapReader {
 public:
  MapReader(const std::string& file, ResourceCache& resource_cache)
      : resource_cache_{resource_cache},
        document_{file, resource_cache.files, resource_cache.diagnostics},
        map_{file} {}

  std::optional<Map> read() && {
    const int initial_error_count = resource_cache_.diagnostics.get_error_count();
    root_ = document_.parse_root("map");
    if (!root_.empty()) {
      read_map_attributes();
    }
    if (root_.empty() || resource_cache_.diagnostics.get_error_count() > initial_error_count) {
      return std::nullopt;
    }

    map_.tilesets = resource_cache_.read_tilesets(document_, root_);
    read_layers(root_, {}, 0);
    if (is_infinite_) {
      fit_bounds_to_tiles();
    }
    if (is_too_large_ ||
        !add_to_tile_total(chunks_.size() * map_.width * map_.height, layer_tile_count_)) {
      return std::nullopt;
    }

    lay_out_layers();
    assign_missing_ids();
    resolve_object_references();
    return std::move(map_);
  }

 private:
  void read_map_attributes() {
    if (const std::string_view orientation = root_.attribute("orientation").value();
        orientation != "orthogonal") {
      document_.report_error(root_,
                             fmt::format("this map is {}, and only orthogonal maps are supported",
                                         quote_string(orientation)));
    }

    is_infinite_ = root_.attribute("infinite").as_bool();
    const auto read_dimension = [&](const char* name) {
      return is_infinite_ ? std::clamp(root_.attribute(name).as_int(), 1, max_map_side_tiles)
                          : document_.read_integer(root_, name, 1, max_map_side_tiles);
    };
    map_.width = read_dimension("width");
    map_.height = read_dimension("height");
    map_.tile_size = {document_.read_number(root_, "tilewidth", {1, max_pixels}),
                      document_.read_number(root_, "tileheight", {1, max_pixels})};
    map_.background = Document::read_colour(root_, "backgroundcolor");
    map_.render_order = root_.attribute("renderorder").value();
    map_.parallax_origin = document_.read_pixels(root_, "parallaxoriginx", "parallaxoriginy");
  }

  void read_layers(Node parent, const Layer& group, int depth) {
    for (const Node node : parent.children()) {
      const std::string_view element = node.name();
      if (element == "group" && depth == max_group_depth) {
        document_.report_error(
            node, fmt::format("layer groups exceed the maximum depth of {}", max_group_depth));
      } else if (element == "group") {
        read_layers(node, read_layer_attributes(group, node), depth + 1);
      } else if (element == "layer" || element == "objectgroup" || element == "imagelayer") {
        read_layer_contents(node, map_.layers.emplace_back(read_layer_attributes(group, node)));
      }
    }
  }

  [[nodiscard]] Layer read_layer_attributes(const Layer& group, Node node) const {
    const Colour tint = Document::read_colour(node, "tintcolor").value_or(Colour{});
    const double opacity = document_.read_number(node, "opacity", {0, 1}, 1);
    Layer layer{node.attribute("name").value(),
                group.is_collision_layer || is_collision_name(node.attribute("name").value()),
                group.is_visible && node.attribute("visible").as_bool(true),
                group.offset + document_.read_pixels(node, "offsetx", "offsety"),
                group.parallax * document_.read_pixels(node, "parallaxx", "parallaxy", {1, 1}),
                {group.tint[0] * tint.red / 255, group.tint[1] * tint.green / 255,
                 group.tint[2] * tint.blue / 255, group.tint[3] * opacity * tint.alpha / 255},
                resource_cache_.custom_types.read_properties(document_, node),
                document_.get_source_location(node)};

    resource_cache_.custom_types.add_defaults(node.attribute("class").value(), layer.properties);
    inherit_properties(layer.properties, group.properties);
    return layer;
  }

  void read_layer_contents(Node node, Layer& layer) {
    for (const Node object : node.children("object")) {
      layer.objects.push_back(resource_cache_.read_object(document_, object, map_.tilesets));
    }
    layer.uses_index_order = std::string_view{node.attribute("draworder").value()} == "index";
    layer.image = document_.read_image(node);
    layer.repeats_horizontally = node.attribute("repeatx").as_bool();
    layer.repeats_vertically = node.attribute("repeaty").as_bool();

    const Node data = node.child("data");
    for (const Node chunk : data.children("chunk")) {
      read_chunk(data, chunk, chunk);
    }
    if (!data.empty() && !is_infinite_ && data.child("chunk").empty()) {
      read_chunk(data, data, node);
    }
  }

  void read_chunk(Node data, Node tile_container, Node size_node) {
    Chunk chunk{{document_.read_integer(tile_container, "x", -max_chunk_offset, max_chunk_offset),
                 document_.read_integer(tile_container, "y", -max_chunk_offset, max_chunk_offset)},
                {document_.read_integer(size_node, "width", 1, max_map_side_tiles, map_.width),
                 document_.read_integer(size_node, "height", 1, max_map_side_tiles, map_.height)}};

    if (const auto count = static_cast<std::size_t>(chunk.size.x) * chunk.size.y;
        add_to_tile_total(count, decoded_tile_count_)) {
      chunk.tiles = read_tile_data(document_, data, tile_container, count);
      chunks_[map_.layers.size() - 1].push_back(std::move(chunk));
    }
  }

  bool add_to_tile_total(std::size_t tile_count, std::size_t& total) {
    total += tile_count;
    if (total > max_map_tiles && !std::exchange(is_too_large_, true)) {
      document_.report_error(
          root_,
          fmt::format(
              "this map's layers have more than {} tiles in total; merge some, or split the map",
              max_map_tiles));
    }
    return !is_too_large_;
  }

  // Sets the bounds of an infinite map from its painted tiles, not from its chunks, because the
  // chunk size is only an editor setting.
  void fit_bounds_to_tiles() {
    std::optional<Box> bounds;
    const auto extend_bounds = [&](Point cell) {
      const auto [min_corner, max_corner] = bounds.value_or(Box{cell, cell});
      bounds = {{std::min(min_corner.x, cell.x), std::min(min_corner.y, cell.y)},
                {std::max(max_corner.x, cell.x + 1), std::max(max_corner.y, cell.y + 1)}};
    };
    for (const auto& [layer_index, chunks] : chunks_) {
      const auto get_offset_in_tiles = [&](double Pixels::* axis) {
        return static_cast<int>(std::lround(
            std::clamp<double>(map_.layers[layer_index].offset.*axis / map_.tile_size.*axis,
                               -max_chunk_offset, max_chunk_offset)));
      };
      const Point shift{get_offset_in_tiles(&Pixels::x), get_offset_in_tiles(&Pixels::y)};
      for_each_painted_tile(chunks, [&](Point cell, Tile /*tile*/) {
        extend_bounds(cell);
        extend_bounds(cell + shift);
      });
    }

    const auto [min_corner, max_corner] = bounds.value_or(Box{{}, {map_.width, map_.height}});
    map_.first_tile = min_corner;
    map_.width = max_corner.x - min_corner.x;
    map_.height = max_corner.y - min_corner.y;
    if (std::max(map_.width, map_.height) > max_map_side_tiles) {
      is_too_large_ = true;
      document_.report_error(root_,
                             fmt::format("this map's tiles span {} by {}, and a side has at most "
                                         "{}; erase any outlying tiles, or split the map",
                                         map_.width, map_.height, max_map_side_tiles));
    }
  }

  void lay_out_layers() {
    const Pixels corner =
        Pixels{static_cast<double>(map_.first_tile.x), static_cast<double>(map_.first_tile.y)} *
        map_.tile_size;
    map_.parallax_origin = map_.parallax_origin - corner;

    for (std::size_t index = 0; index < map_.layers.size(); ++index) {
      Layer& layer = map_.layers[index];
      if (const auto chunks = chunks_.extract(index)) {
        merge_chunks(chunks.mapped(), layer.tiles);
      } else {
        layer.offset = layer.offset - corner;
      }
    }
  }

  void merge_chunks(std::vector<Chunk>& chunks, std::vector<Tile>& tiles) const {
    const Point size{map_.width, map_.height};
    if (chunks.size() == 1 && chunks[0].corner == map_.first_tile && chunks[0].size == size) {
      tiles = std::move(chunks[0].tiles);
      return;
    }

    tiles.resize(static_cast<std::size_t>(size.x) * size.y);
    for_each_painted_tile(chunks, [&](Point cell, Tile tile) {
      if (const Point local_cell = cell - map_.first_tile; contains({{}, size}, local_cell)) {
        tiles[(local_cell.y * size.x) + local_cell.x] = tile;
      }
    });
  }

  // Assigns an id to each object that has none, in file order, as Tiled does. If exactly one
  // unnamed entity has no id, that entity keeps id 0, because its saved state is keyed by the name
  // MAP#0.
  void assign_missing_ids() {
    constexpr int max_id = 1 << 30;
    int next_id = std::clamp(root_.attribute("nextobjectid").as_int(), 1, max_id);
    std::vector<Object*> objects_without_id;
    for (Layer& layer : map_.layers) {
      for (Object& object : layer.objects) {
        next_id = std::max(next_id, std::min(object.id, max_id) + 1);
        if (object.id == 0) {
          objects_without_id.push_back(&object);
        }
      }
    }

    const auto is_unnamed_entity = [](const Object* object) {
      return object->name.empty() && !object->class_name.empty();
    };
    const bool has_single_unnamed_entity =
        std::ranges::count_if(objects_without_id, is_unnamed_entity) == 1;
    for (Object* object : objects_without_id) {
      object->id = has_single_unnamed_entity && is_unnamed_entity(object) ? 0 : next_id;
      ++next_id;
    }
  }

  // Replaces the id in each object reference with the name of that object. An unnamed object is
  // identified by its map and id.
  void resolve_object_references() {
    std::unordered_map<std::string, std::string> names_by_id{{"0", ""}};
    for (const Layer& layer : map_.layers) {
      for (const Object& object : layer.objects) {
        names_by_id.try_emplace(
            std::to_string(object.id),
            object.name.empty() ? make_default_object_name(map_, object.id) : object.name);
      }
    }

    const auto resolve_object_id = [&](std::string& value) {
      if (value.starts_with(CustomTypes::object_reference_prefix)) {
        const auto it = names_by_id.find(value.substr(1));
        value = it == names_by_id.end() ? '#' + value.substr(1) : it->second;
      }
    };
    for (Layer& layer : map_.layers) {
      for (Object& object : layer.objects) {
        for (Field& field : object.properties) {
          std::ranges::for_each(field.values, resolve_object_id);
        }
      }
    }
  }

  ResourceCache& resource_cache_;
  Document document_;
  Node root_;
  Map map_;
  bool is_infinite_ = false;
  // The chunks of each layer, keyed by layer index.
  std::map<std::size_t, std::vector<Chunk>> chunks_;
  std::size_t decoded_tile_count_ = 0;
  std::size_t layer_tile_count_ = 0;
  bool is_too_large_ = false;
};

}  // namespace

std::optional<Map> read_map(const std::string& file, ResourceCache& resource_cache) {
  return MapReader{file, resource_cache}.read();
}

bool is_collision_name(std::string_view name) {
  const std::string lowercase_name = to_lower_case(trim_whitespace(name));
  return lowercase_name == "collision" || lowercase_name == "collisions";
}

std::string make_default_object_name(const Map& map, int id) {
  return fmt::format("{}#{}", get_file_stem(map.file), id);
}

}  // namespace hearsay::content::tiled
