#include "server/content/maps/tiled/custom_types.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "server/diagnostics/json_parser.h"
#include "shared/core/strings.h"

namespace hearsay::content::tiled {
namespace {

// The maximum nesting depth of class-typed members. Deeper members are ignored.
constexpr int max_class_depth = 16;

}  // namespace

void CustomTypes::read_project(const SourceFile& project, const IsDefaultPredicate& is_default,
                               Diagnostics& diagnostics) {
  const auto root = script::parse_json(project, project.get_text(), diagnostics);
  try {
    const Json::Value types = root.value_or(Json::Value{}).get("propertyTypes", {});
    for (const Json::Value& type : types) {
      read_declarations(type);
    }

    for (const Json::Value& type : types) {
      for (const Json::Value& member : type["members"]) {
        if (member["value"].isObject() || member["value"].isArray() || member["type"] == "object") {
          continue;
        }
        Field field{
            member["name"].asString(),
            expand_enum_value(member["propertyType"].asString(), member["value"].asString()),
            project.get_location_at_offset(member.getOffsetStart())};
        if (!is_default(type["name"].asString(), field)) {
          defaults_[type["name"].asString()].push_back(std::move(field));
        }
      }
    }
    read_nested_defaults(project, types);
  } catch (const Json::LogicError&) {
    diagnostics.add_error({project.get_file_name()},
                          "this is not a Tiled project; save it again from Tiled");
  }
}

void CustomTypes::read_declarations(const Json::Value& type) {
  const std::string type_name = type["name"].asString();
  for (const Json::Value& name : type["storageType"] == "int" ? type["values"] : Json::Value{}) {
    Enum& integer_enum = integer_enums_[type_name];
    integer_enum.names.push_back(name.asString());
    integer_enum.is_bitmask = type["valuesAsFlags"].asBool();
  }
  for (const Json::Value& member : type["members"]) {
    member_types_[{type_name, member["name"].asString()}] = {member["type"].asString(),
                                                             member["propertyType"].asString()};
  }
}

// Adds the defaults of class-typed members to `defaults_`: first the values that the enclosing
// class overrides, then the defaults of the member's class. Each iteration resolves one more
// nesting level from the results of the previous iteration.
void CustomTypes::read_nested_defaults(const SourceFile& project, const Json::Value& types) {
  const auto own_defaults = defaults_;
  for (int depth = 0; depth < max_class_depth; ++depth) {
    auto resolved_defaults = own_defaults;
    for (const Json::Value& type : types) {
      for (const Json::Value& member : type["members"]) {
        if (member["type"] == "class") {
          std::vector<Field>& fields = resolved_defaults[type["name"].asString()];
          flatten_value(project, member["propertyType"].asString(), member["value"], fields);
          add_defaults(member["propertyType"].asString(), fields);
        }
      }
    }
    defaults_ = std::move(resolved_defaults);
  }
}

void CustomTypes::flatten_value(const SourceFile& project, const std::string& class_name,
                                const Json::Value& value, std::vector<Field>& fields) const {
  for (const std::string& name :
       value.isObject() ? value.getMemberNames() : Json::Value::Members{}) {
    const Json::Value& member = value[name];
    const PropertyType type = get_member_type(class_name, name);
    if (member.isObject()) {
      flatten_value(project, type.name, member, fields);
    } else if (!member.isArray() && type.storage != "object") {
      const Field field{name, expand_enum_value(type.name, member.asString()),
                        project.get_location_at_offset(member.getOffsetStart())};
      inherit_properties(fields, {&field, 1});
    }
  }
}

CustomTypes::PropertyType CustomTypes::get_member_type(const std::string& class_name,
                                                       const std::string& member) const {
  const auto it = member_types_.find({class_name, member});
  return it == member_types_.end() ? PropertyType{} : it->second;
}

std::vector<Field> CustomTypes::read_properties(const Document& document, Node owner) const {
  std::vector<Field> fields = read_members(document, owner, "", 0);
  for (const Node property : owner.child("properties").children("property")) {
    add_defaults(property.attribute("propertytype").value(), fields);
  }
  return fields;
}

std::vector<Field> CustomTypes::read_members(const Document& document, Node owner,
                                             const std::string& class_name, int depth) const {
  std::vector<Field> fields;
  std::vector<Field> members;
  for (const Node property : owner.child("properties").children("property")) {
    const std::string name = property.attribute("name").value();
    const PropertyType declared_type = get_member_type(class_name, name);
    const PropertyType type{
        property.attribute("type").as_string(declared_type.storage.c_str()),
        property.attribute("propertytype").as_string(declared_type.name.c_str())};
    if (property.child("properties").empty() && type.storage != "class") {
      fields.push_back({std::string{trim_whitespace(name)}, read_values(property, type),
                        document.get_source_location(property)});
    } else if (depth < max_class_depth) {
      inherit_properties(members, read_members(document, property, type.name, depth + 1));
    }
  }
  inherit_properties(fields, members);
  return fields;
}

void CustomTypes::add_defaults(const std::string& class_name,
                               std::vector<Field>& properties) const {
  if (const auto it = defaults_.find(class_name); it != defaults_.end()) {
    inherit_properties(properties, it->second);
  }
}

std::vector<std::string> CustomTypes::read_values(Node property, const PropertyType& type) const {
  const auto read_value = [](Node node, std::string_view storage) {
    const std::string value = node.attribute("value").as_string(node.child_value());
    return storage == "object" ? object_reference_prefix + value : value;
  };
  if (property.child("item").empty()) {
    return expand_enum_value(type.name, read_value(property, type.storage));
  }

  std::vector<std::string> values;
  for (const Node item : property.children("item")) {
    values.push_back(read_value(item, item.attribute("type").value()));
  }
  return values;
}

std::vector<std::string> CustomTypes::expand_enum_value(const std::string& type,
                                                        std::string value) const {
  const auto it = integer_enums_.find(type);
  const auto number = it == integer_enums_.end() ? std::nullopt : parse_number(value);
  if (!number) {
    return {std::move(value)};
  }

  const auto& [names, is_bitmask] = it->second;
  const auto bits = static_cast<std::uint32_t>(std::clamp(*number, 0.0, 4e9));
  std::vector<std::string> selected_names;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (is_bitmask ? index < 32 && ((bits >> index) & 1) != 0 : index == bits) {
      selected_names.push_back(names[index]);
    }
  }
  return selected_names;
}

void inherit_properties(std::vector<Field>& own_properties,
                        std::span<const Field> inherited_properties) {
  for (const Field& other : inherited_properties) {
    if (std::ranges::count(own_properties, other.name, &Field::name) == 0) {
      own_properties.push_back(other);
    }
  }
}

}  // namespace hearsay::content::tiled
