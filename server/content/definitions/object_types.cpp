#include "server/content/definitions/object_types.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "server/sim/carrying/objects.h"

namespace hearsay::content {
namespace {

// Adds the nested parts of `type` to `count`. Counting stops above `max_object_parts`, so the
// recursion also ends for a type that contains itself.
void count_parts(const Content& content, const std::string& type, std::size_t& count) {
  const auto it = content.object_types.find(type);
  for (std::size_t index = 0; it != content.object_types.end() && index < it->second.parts.size() &&
                              count <= max_object_parts;
       ++index) {
    count_parts(content, it->second.parts[index], ++count);
  }
}

ObjectType read_object_type(const std::string& name, TableReader& fields, AssetLoader& assets) {
  using script::Type;
  ObjectType type{fields.read_text("name").value_or(name),
                  fields.read_text("definition", max_text_bytes).value_or(""),
                  fields.read_list("parts"),
                  fields.read_reference("pick_up_sound", Type::sound).value_or("pick_up"),
                  fields.read_reference("put_down_sound", Type::sound).value_or("put_down"),
                  assets.load_image_setting(fields, "picture")};
  for (const std::string& part_type : type.parts) {
    fields.get_compilation().content_references.push_back(
        {Type::object, part_type, fields.find_field("parts")->position});
  }
  return type;
}

LocatedEntity make_child_object(const LocatedEntity& parent, std::size_t child_number,
                                const std::string& type, EntityReader& reader) {
  const EntityDefinition& parent_entity = parent.entity;
  EntityDefinition entity{.name = sim::make_child_object_name(parent_entity.name, child_number),
                          .entity_class = sim::find_entity_class("object"),
                          .map = parent_entity.map,
                          .position = parent_entity.position,
                          .area = parent_entity.area};
  const Field type_field{"is", {type}, parent.position};
  reader.read_settings(entity, {&type_field, 1}, parent.position);

  if (parent_entity.carryable && parent_entity.properties.entries.contains("reset")) {
    entity.properties.entries["reset"] = parent_entity.properties.entries.at("reset");
  }
  return {std::move(entity), parent.position};
}

}  // namespace

void read_object_types(TableReader& root, Content& content, AssetLoader& assets) {
  root.for_each_named_table("object", [&](const std::string& name, TableReader& fields) {
    content.object_types[name] = read_object_type(name, fields, assets);
  });

  for (auto& [name, type] : content.object_types) {
    std::size_t count = 0;
    count_parts(content, name, count);
    if (count > max_object_parts) {
      root.get_compilation().diagnostics.add_error(
          root.find_subtable("object")->tables.at(name).position,
          fmt::format("object {} has more than {} nested parts; check whether it contains itself",
                      quote_string(name), max_object_parts));
      type.parts.clear();
    }
  }
}

void add_child_objects(std::vector<LocatedEntity>& entities, const Content& content,
                       EntityReader& reader) {
  for (std::size_t index = 0; index < entities.size(); ++index) {
    EntityDefinition& entity = entities[index].entity;
    std::vector<std::string> types = entity.properties.get_strings("holds");

    const auto type = entity.carryable ? content.object_types.find(entity.carryable->type)
                                       : content.object_types.end();
    if (type != content.object_types.end()) {
      entity.display_name =
          entity.display_name.empty() ? type->second.display_name : entity.display_name;
      entity.carryable->appearance =
          entity.carryable->appearance ? entity.carryable->appearance : type->second.appearance;
      types = type->second.parts;
    }
    for (std::size_t part_index = 0; part_index < types.size(); ++part_index) {
      entities.push_back(
          make_child_object(entities[index], part_index + 1, types[part_index], reader));
    }
  }
}

void link_child_objects(Content& content) {
  auto& entities = content.entities;
  for (EntityId id{}; entities.has_id(id); id = increment_id(id)) {
    const std::size_t separator_index = entities[id].name.rfind("//");
    const auto parent = separator_index == std::string::npos
                            ? std::nullopt
                            : find_by_name(entities, entities[id].name.substr(0, separator_index));
    if (!parent || !entities[id].carryable) {
      continue;
    }

    CarryableDefinition& carryable = *entities[id].carryable;
    if (auto& parent_carryable = entities[*parent].carryable) {
      carryable.parent_object = parent;
      parent_carryable->parts.push_back(id);
    } else {
      carryable.initial_slot = parent;
      carryable.returns_to_slot = entities[*parent].properties.get_flag("home");
    }
  }
}

}  // namespace hearsay::content
