#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/content/maps/tiled/resource_cache.h"
#include "shared/core/strings.h"

namespace hearsay::content::tiled {
namespace {

void read_shape(Node node, Object& object) {
  using enum Object::Shape;
  for (const auto& [name, shape] : {std::pair{"ellipse", ellipse},
                                    {"capsule", capsule},
                                    {"polygon", polygon},
                                    {"polyline", polyline},
                                    {"point", none},
                                    {"text", none}}) {
    const Node element = node.child(name);
    if (element.empty()) {
      continue;
    }

    object.shape = shape;
    object.points.clear();
    const auto coordinates = split_string(element.attribute("points").value(), " ,");
    const auto parse_coordinate = [&](std::size_t index) {
      return std::clamp(parse_number(coordinates[index]).value_or(0), coordinate_bounds.min,
                        coordinate_bounds.max);
    };
    for (std::size_t index = 0; index + 1 < coordinates.size(); index += 2) {
      object.points.push_back({parse_coordinate(index), parse_coordinate(index + 1)});
    }
  }
}

}  // namespace

Object ResourceCache::read_object(const Document& document, Node node, const Tilesets& tilesets) {
  Object object = apply_object_overrides(
      node.attribute("template").empty() ? Object{} : load_template(document, node), document, node,
      tilesets);

  if (const auto& tile_reference = object.tile) {
    const TileMetadata& metadata =
        tile_reference->tileset->get_metadata(tile_reference->tile.get_id());
    object.class_name = object.class_name.empty() ? metadata.class_name : object.class_name;
    inherit_properties(object.properties, metadata.properties);
    if (object.size.x == 0 || object.size.y == 0) {
      object.size = tile_reference->tileset->get_image_region(tile_reference->tile.get_id()).size;
    }
  }
  custom_types.add_defaults(object.class_name, object.properties);
  return object;
}

const Object& ResourceCache::load_template(const Document& document, Node instance) {
  const auto [entry, is_new] =
      templates_.try_emplace(document.resolve_file_attribute(instance, "template"));
  auto& [object, tilesets] = entry->second;

  if (is_new && check_file_reference(document, instance, "template", "template")) {
    Document template_document{entry->first, files, diagnostics};
    const Node root = template_document.parse_root("template");
    tilesets = read_tilesets(template_document, root);
    object = root.empty()
                 ? Object{}
                 : apply_object_overrides({}, template_document, root.child("object"), tilesets);
  }
  return object;
}

// Returns `object` with its members overridden by the attributes and properties of `node`.
Object ResourceCache::apply_object_overrides(Object object, const Document& document, Node node,
                                             const Tilesets& tilesets) const {
  const auto override_text = [&](const char* attribute, std::string& text) {
    const std::string_view attribute_value = trim_whitespace(node.attribute(attribute).value());
    text = attribute_value.empty() ? text : std::string{attribute_value};
  };
  override_text("name", object.name);
  override_text("type", object.class_name);
  override_text("class", object.class_name);

  object.id = node.attribute("id").as_int();
  object.anchor = document.read_pixels(node, "x", "y");
  object.size = document.read_pixels(node, "width", "height", object.size);
  object.rotation_degrees =
      document.read_number(node, "rotation", coordinate_bounds, object.rotation_degrees);
  object.opacity = document.read_number(node, "opacity", {0, 1}, object.opacity);
  object.is_visible = node.attribute("visible").as_bool(object.is_visible);
  object.position = document.get_source_location(node);
  read_shape(node, object);

  std::vector<Field> own_properties = custom_types.read_properties(document, node);
  inherit_properties(own_properties, object.properties);
  object.properties = std::move(own_properties);

  if (const Tile tile{node.attribute("gid").as_uint()}; tile.get_id() != 0) {
    object.tile = tilesets.find(tile);
    if (!object.tile) {
      object.anchor.y -= object.size.y;  // A tile object's anchor is its bottom left corner.
      diagnostics.add_warning(
          object.position,
          fmt::format(
              "tile {} of object {} is in no tileset, so it is not drawn; assign a valid tile",
              tile.get_id(),
              object.name.empty() ? std::to_string(object.id) : quote_string(object.name)));
    }
  }
  return object;
}

}  // namespace hearsay::content::tiled
