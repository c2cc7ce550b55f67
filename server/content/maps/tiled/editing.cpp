#include "server/content/maps/tiled/editing.h"

#include <algorithm>
#include <optional>
#include <sstream>
#include <string_view>

#include "server/content/maps/tiled/document.h"
#include "server/diagnostics/json_parser.h"

namespace hearsay::content::tiled {
namespace {

class XmlEditor {
 public:
  explicit XmlEditor(const FileEdits& edits) : edits_{edits} {}

  void apply_edits(Node root) {
    visit_node(root, false, 0);
    if (edits_.added_layer.objects.empty()) {
      return;
    }

    Node layer = root.append_child("objectgroup");
    layer.append_attribute("id") = allocate_id(root, "nextlayerid", last_layer_id_);
    layer.append_attribute("name") = edits_.added_layer.name.c_str();
    layer.append_attribute("visible") = edits_.added_layer.is_visible ? 1 : 0;
    for (const NewObject& object : edits_.added_layer.objects) {
      write_object(layer.append_child("object"), allocate_id(root, "nextobjectid", last_object_id_),
                   object);
    }
  }

 private:
  static pugi::xml_attribute ensure_attribute(Node node, const char* name) {
    return node.attribute(name).empty() ? node.append_attribute(name) : node.attribute(name);
  }

  static int allocate_id(Node root, const char* counter, int& last_id) {
    last_id = std::max(last_id + 1, root.attribute(counter).as_int());
    ensure_attribute(root, counter) = last_id + 1;
    return last_id;
  }

  static void write_object(Node node, int id, const NewObject& object) {
    node.append_attribute("id") = id;
    node.append_attribute("name") = object.name.c_str();
    node.append_attribute("type") = object.class_name.c_str();
    node.append_attribute("x") = object.position.x;
    node.append_attribute("y") = object.position.y;
    Node properties_node = object.properties.empty() ? Node{} : node.append_child("properties");
    for (const auto& [name, value] : object.properties) {
      Node property = properties_node.append_child("property");
      property.append_attribute("name") = name.c_str();
      property.append_attribute("value") = value.c_str();
    }
    if (object.size.x == 0) {
      node.append_child("point");
    } else {
      node.append_attribute("width") = object.size.x;
      node.append_attribute("height") = object.size.y;
    }
  }

  void remap_paths(Node node) const {
    const ImageSize size{node.attribute("width").as_int(), node.attribute("height").as_int()};
    for (const char* name : {"source", "template"}) {
      if (*node.attribute(name).value() != '\0') {
        node.attribute(name) = edits_.remap_path({node.attribute(name).value(), size}).c_str();
      }
    }
  }

  void convert_solid_tile(Node tile) const {
    const Node properties = tile.child("properties");
    const bool is_solid = std::any_of(properties.begin(), properties.end(), [&](Node property) {
      return edits_.is_solid_marker(property.attribute("name").value(),
                                    property.attribute("value").value());
    });
    if (!is_solid || !tile.child("objectgroup").child("object").empty()) {
      return;
    }

    const auto get_dimension = [&](const char* name, const char* name_in_tileset) {
      return tile.attribute(name).as_double(tile.child("image").attribute(name).as_double(
          tile.parent().attribute(name_in_tileset).as_double()));
    };
    tile.remove_child("objectgroup");
    write_object(
        tile.append_child("objectgroup").append_child("object"), 1,
        {.size = {get_dimension("width", "tilewidth"), get_dimension("height", "tileheight")}});
  }

  void visit_node(Node node, bool is_in_tileset, int depth) {
    const std::string_view element = node.name();
    remap_paths(node);
    if (is_in_tileset && element == "tile") {
      convert_solid_tile(node);
    }
    if (!is_in_tileset && (element == "layer" || element == "objectgroup" || element == "group")) {
      node.attribute("name") = edits_.rename_layer(node.attribute("name").value()).c_str();
    }

    if (!is_in_tileset) {
      int& last_id = element == "object" ? last_object_id_ : last_layer_id_;
      last_id = std::max(last_id, std::min(node.attribute("id").as_int(), 1 << 30));
    }
    if (const auto class_override = element == "object" && !is_in_tileset
                                        ? edits_.class_overrides.find(object_count_++)
                                        : edits_.class_overrides.end();
        class_override != edits_.class_overrides.end()) {
      ensure_attribute(node, node.attribute("class").empty() ? "type" : "class") =
          class_override->second.c_str();
    }

    // The maximum depth of edited elements. This limit is far greater than the maximum depth that
    // the loader reads.
    constexpr int max_depth = 64;
    for (const Node child :
         element == "data" || depth == max_depth ? Node{}.children() : node.children()) {
      visit_node(child, is_in_tileset || element == "tileset", depth + 1);
    }
  }

  const FileEdits& edits_;
  std::size_t object_count_ = 0;
  int last_object_id_ = 0;
  int last_layer_id_ = 0;
};

class JsonEditor {
 public:
  explicit JsonEditor(const FileEdits& edits) : edits_{edits} {}

  void apply_edits(Json::Value& root) {
    remap_paths(root);
    convert_solid_tiles(root);
    for (Json::Value null_value;
         Json::Value & tileset : root.isMember("tilesets") ? root["tilesets"] : null_value) {
      convert_solid_tiles(tileset);
    }
    if (root.isMember("layers")) {
      visit_layers(root["layers"]);
    }
    if (edits_.added_layer.objects.empty()) {
      return;
    }

    Json::Value layer = make_element(allocate_id(root["nextlayerid"], last_layer_id_),
                                     edits_.added_layer.name, "objectgroup", {});
    for (const NewObject& object : edits_.added_layer.objects) {
      layer["objects"].append(to_json(allocate_id(root["nextobjectid"], last_object_id_), object));
    }
    layer["opacity"] = 1;
    layer["visible"] = edits_.added_layer.is_visible;
    root["layers"].append(layer);
  }

 private:
  static int allocate_id(Json::Value& counter, int& last_id) {
    last_id = std::max(last_id + 1, counter.asInt());
    counter = last_id + 1;
    return last_id;
  }

  static Json::Value make_element(int id, const std::string& name, const std::string& type,
                                  Pixels position) {
    Json::Value json;
    json["id"] = id;
    json["name"] = name;
    json["type"] = type;
    json["x"] = position.x;
    json["y"] = position.y;
    json["visible"] = true;
    return json;
  }

  static Json::Value to_json(int id, const NewObject& object) {
    Json::Value json = make_element(id, object.name, object.class_name, object.position);
    json["point"] = object.size.x == 0;
    json["width"] = object.size.x;
    json["height"] = object.size.y;
    for (const auto& [name, value] : object.properties) {
      Json::Value& property = json["properties"].append({});
      property["name"] = name;
      property["type"] = "string";
      property["value"] = value;
    }
    return json;
  }

  [[nodiscard]] bool needs_shape(const Json::Value& tile) const {
    const Json::Value& properties = tile["properties"];
    const auto is_solid_property = [&](const Json::Value& property) {
      return property.isObject() && property["value"].isConvertibleTo(Json::stringValue) &&
             edits_.is_solid_marker(property["name"].asString(), property["value"].asString());
    };
    return std::any_of(properties.begin(), properties.end(), is_solid_property) &&
           tile["objectgroup"]["objects"].empty();
  }

  void convert_solid_tiles(Json::Value& tileset) const {
    for (Json::Value null_value;
         Json::Value & tile : tileset.isMember("tiles") ? tileset["tiles"] : null_value) {
      if (!needs_shape(tile)) {
        continue;
      }
      const auto get_dimension = [&](const std::string& name) {
        return tile.get(name, tile.get("image" + name, tileset.get("tile" + name, 0))).asDouble();
      };
      const Pixels size{get_dimension("width"), get_dimension("height")};
      tile["objectgroup"] = make_element(1, "", "objectgroup", {});
      tile["objectgroup"]["opacity"] = 1;
      tile["objectgroup"]["objects"].append(to_json(1, {.size = size}));
    }
  }

  void remap_paths(Json::Value& value) {
    for (auto entry = value.begin(); entry != value.end(); ++entry) {
      const std::string name = entry.name();
      if ((name == "source" || name == "template" || name == "image") && entry->isString() &&
          !entry->asString().empty()) {
        *entry = edits_.remap_path(
            {entry->asString(),
             {value.get("imagewidth", 0).asInt(), value.get("imageheight", 0).asInt()}});
      } else if (name != "properties" && name != "data") {
        remap_paths(*entry);
      }
    }
  }

  void visit_layers(Json::Value& layers) {
    for (Json::Value& layer : layers) {
      last_layer_id_ = std::max(last_layer_id_, layer.get("id", 0).asInt());
      layer["name"] = edits_.rename_layer(layer["name"].asString());
      if (layer.isMember("layers")) {
        visit_layers(layer["layers"]);
      }
      for (Json::Value null_value;
           Json::Value & object : layer.isMember("objects") ? layer["objects"] : null_value) {
        last_object_id_ = std::max(last_object_id_, object.get("id", 0).asInt());
        if (const auto class_override = edits_.class_overrides.find(object_count_++);
            class_override != edits_.class_overrides.end()) {
          object[object.isMember("class") ? "class" : "type"] = class_override->second;
        }
      }
    }
  }

  const FileEdits& edits_;
  std::size_t object_count_ = 0;
  int last_object_id_ = 0;
  int last_layer_id_ = 0;
};

std::optional<std::string> edit_json_file(std::string_view text, const FileEdits& edits) {
  Diagnostics ignored_diagnostics;
  const auto source = SourceFile::open("", text, ignored_diagnostics);
  auto root =
      source ? script::parse_json(*source, source->get_text(), ignored_diagnostics) : std::nullopt;
  if (!root) {
    return std::nullopt;
  }

  try {
    JsonEditor{edits}.apply_edits(*root);
  } catch (const Json::LogicError&) {
    return std::nullopt;
  }
  Json::StreamWriterBuilder writer;
  writer["indentation"] = " ";
  writer["emitUTF8"] = true;
  writer["precision"] = 15;
  return Json::writeString(writer, *root) + '\n';
}

std::optional<std::string> edit_xml_file(std::string_view text, const FileEdits& edits) {
  pugi::xml_document tree;
  if (!tree.load_buffer(text.data(), text.size(), pugi::parse_full, pugi::encoding_utf8)) {
    return std::nullopt;
  }

  XmlEditor{edits}.apply_edits(tree.document_element());
  std::ostringstream stream;
  tree.save(stream, " ");
  return stream.str();
}

}  // namespace

std::string edit_file(std::string_view text, const FileEdits& edits) {
  return (is_json_text(text) ? edit_json_file(text, edits) : edit_xml_file(text, edits))
      .value_or(std::string{text});
}

}  // namespace hearsay::content::tiled
