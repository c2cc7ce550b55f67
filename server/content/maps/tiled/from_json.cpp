#include "server/content/maps/tiled/from_json.h"

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "server/diagnostics/json_parser.h"

namespace hearsay::content::tiled {
namespace {

// Returns `json` with the brackets around each layer's tile array replaced by quotation marks,
// which converts the array to a CSV string and preserves all byte offsets. JsonCpp takes about one
// second to parse a million numbers, but negligible time to parse the equivalent string.
std::string convert_tile_arrays_to_csv(std::string json) {
  constexpr std::string_view key = R"("data")";
  for (std::size_t key_offset = json.find(key); key_offset != std::string::npos;
       key_offset = json.find(key, key_offset + 1)) {
    const std::size_t open_offset = json.find_first_not_of(": \t\r\n", key_offset + key.size());
    if (open_offset == std::string::npos || json[open_offset] != '[') {
      continue;
    }
    const auto closing_bracket =
        std::find_if(json.begin() + static_cast<std::ptrdiff_t>(open_offset) + 1, json.end(),
                     [](char byte) { return byte > '9' || byte == '"'; });
    if (closing_bracket != json.end() && *closing_bracket == ']') {
      json[open_offset] = *closing_bracket = '"';
    }
  }
  return json;
}

std::string format_json_scalar(const Json::Value& value) {
  if (value.isObject() || value.isArray()) {
    return {};
  }
  return value.type() == Json::realValue ? fmt::format("{}", value.asDouble()) : value.asString();
}

const Json::Value& get_json_member(const Json::Value& object, const char* name) {
  return object.isObject() ? object[name] : Json::Value::nullSingleton();
}

void set_json_attribute(pugi::xml_node node, const char* attribute, const Json::Value& value) {
  if (!value.isNull()) {
    node.append_attribute(attribute) = format_json_scalar(value).c_str();
  }
}

pugi::xml_node add_empty_element(pugi::xml_node parent, const char* element,
                                 const Json::Value& value) {
  pugi::xml_node node = parent.append_child(element);
  node.append_attribute(offset_attribute) = static_cast<long long>(value.getOffsetStart());
  return node;
}

void add_properties(pugi::xml_node owner, const Json::Value& properties);

void set_property_value(pugi::xml_node property, const Json::Value& value) {
  if (value.isObject()) {
    add_properties(property, value);
  } else if (value.isArray()) {
    for (const Json::Value& entry : value) {
      const pugi::xml_node item = add_empty_element(property, "item", entry);
      set_json_attribute(item, "type", get_json_member(entry, "type"));
      set_property_value(item, get_json_member(entry, "value"));
    }
  } else {
    set_json_attribute(property, "value", value);
  }
}

// Appends a `properties` element to `owner`. `properties` is either a JSON array of properties or,
// for a class value, a JSON object keyed by member name.
void add_properties(pugi::xml_node owner, const Json::Value& properties) {
  const pugi::xml_node list = owner.append_child("properties");
  for (auto entry = properties.begin(); entry != properties.end(); ++entry) {
    const pugi::xml_node property = add_empty_element(list, "property", *entry);
    if (properties.isObject()) {
      set_json_attribute(property, "name", entry.key());
      set_property_value(property, *entry);
      continue;
    }
    for (const char* attribute : {"name", "type", "propertytype"}) {
      set_json_attribute(property, attribute, get_json_member(*entry, attribute));
    }
    set_property_value(property, get_json_member(*entry, "value"));
  }
}

void add_points(pugi::xml_node object, const std::string& shape, const Json::Value& points) {
  std::string text;
  for (const Json::Value& point : points) {
    text += fmt::format("{},{} ", format_json_scalar(get_json_member(point, "x")),
                        format_json_scalar(get_json_member(point, "y")));
  }
  set_json_attribute(add_empty_element(object, shape.c_str(), points), "points", text);
}

pugi::xml_node add_element(pugi::xml_node parent, const char* element, const Json::Value& object);

void add_data(pugi::xml_node node, const Json::Value& owner) {
  const Json::Value& chunks = owner["chunks"];
  const pugi::xml_node data =
      std::string_view{node.name()} == "chunk" ? node : add_empty_element(node, "data", owner);
  set_json_attribute(data, "encoding", owner.get("encoding", "csv"));
  set_json_attribute(data, "compression", owner["compression"]);
  data.text() = format_json_scalar(owner["data"]).c_str();

  for (const Json::Value& chunk : chunks) {
    add_element(data, "chunk", chunk);
  }
}

void add_image(pugi::xml_node node, const Json::Value& owner) {
  const pugi::xml_node image = add_empty_element(node, "image", owner["image"]);
  set_json_attribute(image, "source", owner["image"]);
  set_json_attribute(image, "width", owner["imagewidth"]);
  set_json_attribute(image, "height", owner["imageheight"]);
  set_json_attribute(image, "trans", owner["transparentcolor"]);
}

// Appends an element to `node` for each entry of `list`. The element name is the singular of `name`
// ("tilesets" becomes "tileset"), except that an animation entry is a "frame" and a non-tile layer
// is named by its "type".
void add_list(pugi::xml_node node, const std::string& name, const Json::Value& list) {
  const std::string element_name = name == "animation" ? "frame" : name.substr(0, name.size() - 1);
  const pugi::xml_node parent = name == "animation" ? node.append_child("animation") : node;

  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    const std::string type =
        name == "layers" ? format_json_scalar(get_json_member(*entry, "type")) : "";
    const pugi::xml_node element = add_element(
        parent, (type.empty() || type == "tilelayer" ? element_name : type).c_str(), *entry);
    if (list.isObject()) {
      set_json_attribute(element, "id", entry.key());
    }
  }
}

void add_member(pugi::xml_node node, const std::string& name, const Json::Value& owner) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  const Json::Value& value = owner[name];

  if (name == "properties") {
    add_properties(node, value);
  } else if (name == "image") {
    add_image(node, owner);
  } else if (is_one_of({"data", "chunks"})) {
    add_data(node, owner);
  } else if (is_one_of({"polygon", "polyline"})) {
    add_points(node, name, value);
  } else if (is_one_of({"layers", "tilesets", "objects", "tiles", "animation"})) {
    add_list(node, name, value);
  } else if (value.isObject() || (is_one_of({"ellipse", "capsule", "point"}) && value == true)) {
    add_element(node, name.c_str(), value);
  } else {
    set_json_attribute(node, name.c_str(), value);
  }
}

pugi::xml_node add_element(pugi::xml_node parent, const char* element, const Json::Value& object) {
  const pugi::xml_node node = add_empty_element(parent, element, object);
  for (auto entry = object.begin(); object.isObject() && entry != object.end(); ++entry) {
    add_member(node, entry.name(), object);
  }
  return node;
}

}  // namespace

bool read_json_as_tmx(const SourceFile& source, const char* default_root, pugi::xml_document& tree,
                      Diagnostics& diagnostics) {
  const auto root = script::parse_json(
      source, convert_tile_arrays_to_csv(std::string{source.get_text()}), diagnostics);
  if (root) {
    const std::string type = format_json_scalar(get_json_member(*root, "type"));
    add_element(tree, type.empty() ? default_root : type.c_str(), *root);
  }
  return root.has_value();
}

}  // namespace hearsay::content::tiled
