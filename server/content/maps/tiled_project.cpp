#include "server/content/maps/tiled_project.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

using sim::PropertyType;

std::string make_enum_name(const sim::EntityClass& entity_class,
                           const sim::PropertyDefinition& property_definition) {
  return fmt::format("{}_{}", entity_class.name, property_definition.name);
}

// Returns the Tiled class member for `property_definition`. A numeric setting with no default
// becomes a string member, because a Tiled number cannot be unset.
Json::Value make_class_member(const sim::EntityClass& entity_class,
                              const sim::PropertyDefinition& property_definition) {
  const auto number = property_definition.type == PropertyType::string
                          ? std::nullopt
                          : parse_number(property_definition.default_value);
  Json::Value member;
  member["name"] = std::string{property_definition.name};

  if (property_definition.type == PropertyType::boolean) {
    member["type"] = "bool";
    member["value"] = property_definition.default_value == "true";
  } else if (number) {
    member["type"] = "float";
    member["value"] = *number;
  } else {
    member["type"] = "string";
    member["value"] = std::string{property_definition.default_value};
  }
  if (property_definition.type == PropertyType::choice) {
    member["propertyType"] = make_enum_name(entity_class, property_definition);
  }
  return member;
}

// Returns the entry of `list` whose "name" is `name`. If there is no such entry, appends and
// returns a null entry.
Json::Value& ensure_named_entry(Json::Value& list, const std::string& name) {
  const auto it = std::find_if(list.begin(), list.end(),
                               [&](const Json::Value& entry) { return entry["name"] == name; });
  return it == list.end() ? list.append({}) : *it;
}

Json::Value& ensure_custom_type(Json::Value& types, const std::string& name, const char* category) {
  int last_id = 0;
  for (const Json::Value& type : types) {
    last_id = std::max(last_id, type["id"].asInt());
  }

  Json::Value& type = ensure_named_entry(types, name);
  type["id"] = type.get("id", last_id + 1);
  type["name"] = name;
  type["type"] = category;
  return type;
}

void add_enum(Json::Value& types, const sim::EntityClass& entity_class,
              const sim::PropertyDefinition& property_definition) {
  Json::Value& type =
      ensure_custom_type(types, make_enum_name(entity_class, property_definition), "enum");
  type["storageType"] = "string";
  type["valuesAsFlags"] = false;
  type["values"] = Json::arrayValue;
  for (const std::string_view choice : property_definition.choices) {
    type["values"].append(std::string{choice});
  }
}

void add_class(Json::Value& types, const sim::EntityClass& entity_class) {
  // The colour of each class in Tiled, indexed by `sim::EntityRole`.
  constexpr std::array colours{"#ff4a8fcc", "#fff2c94c", "#ffd2483f"};
  Json::Value& type = ensure_custom_type(types, std::string{entity_class.name}, "class");
  type["color"] = type.get("color", colours[std::to_underlying(entity_class.role)]);
  type["members"] = type.get("members", Json::arrayValue);
  if (!type.isMember("useAs")) {
    type["useAs"].append("object");
    type["useAs"].append("tile");
  }

  for (const sim::PropertyDefinition& property_definition : entity_class.properties) {
    if (Json::Value& member =
            ensure_named_entry(type["members"], std::string{property_definition.name});
        member.isNull()) {
      member = make_class_member(entity_class, property_definition);
    }
  }
}

std::string format_setting_row(const sim::PropertyDefinition& property_definition) {
  std::string default_text = property_definition.default_value.empty()
                                 ? ""
                                 : fmt::format("`{}`", property_definition.default_value);
  std::string format_hint;
  if (property_definition.is_required) {
    default_text = "Required";
  }
  if (property_definition.type == PropertyType::choice) {
    format_hint = fmt::format(" One of `{}`.", fmt::join(property_definition.choices, "`, `"));
  } else if (property_definition.type == PropertyType::seconds) {
    format_hint = " In seconds.";
  } else if (property_definition.type == PropertyType::string_list) {
    format_hint = " With commas between.";
  } else if (property_definition.type == PropertyType::name_list) {
    format_hint = " With spaces between, or commas if a name has spaces.";
  }
  return fmt::format("| `{}` | {} | {}{} |\n", property_definition.name, default_text,
                     property_definition.summary, format_hint);
}

std::string format_settings_table(std::span<const sim::PropertyDefinition> settings,
                                  std::span<const sim::PropertyDefinition> excluded_settings = {}) {
  std::string rows;
  for (const sim::PropertyDefinition& property_definition : settings) {
    const auto has_same_row = [&](const sim::PropertyDefinition& other) {
      return format_setting_row(other) == format_setting_row(property_definition);
    };
    rows += std::ranges::any_of(excluded_settings, has_same_row)
                ? ""
                : format_setting_row(property_definition);
  }
  return rows.empty() ? "" : "\n| Property | Default | Meaning |\n|---|---|---|\n" + rows;
}

std::string format_role_section(sim::EntityRole role, std::string_view heading,
                                std::span<const sim::PropertyDefinition> common_settings) {
  std::string text = fmt::format("\n## {}\n{}", heading, format_settings_table(common_settings));
  for (const sim::EntityClass& entity_class : sim::get_entity_classes()) {
    if (entity_class.role == role) {
      text += fmt::format("\n### `{}`\n\n{}\n{}", entity_class.name, entity_class.summary,
                          format_settings_table(entity_class.properties, common_settings));
    }
  }
  return text;
}

}  // namespace

Json::Value add_entity_classes(Json::Value project) {
  if (!project.isMember("folders")) {
    project["folders"].append(".");
  }

  Json::Value& types = project["propertyTypes"];
  for (const sim::EntityClass& entity_class : sim::get_entity_classes()) {
    add_class(types, entity_class);
    for (const sim::PropertyDefinition& property_definition : entity_class.properties) {
      if (property_definition.type == PropertyType::choice) {
        add_enum(types, entity_class, property_definition);
      }
    }
  }
  return project;
}

bool is_generated_default(std::string_view class_name, const Field& member) {
  const sim::EntityClass* entity_class = sim::find_entity_class(class_name);
  return entity_class != nullptr && member.values.size() == 1 &&
         std::ranges::any_of(
             entity_class->properties, [&](const sim::PropertyDefinition& property_definition) {
               const auto number = parse_number(property_definition.default_value);
               return property_definition.name == member.name &&
                      (number ? number == parse_number(member.values[0])
                              : property_definition.default_value == member.values[0]);
             });
}

std::string generate_class_reference() {
  return "# Classes\n\nThe classes of object that a [map](maps.md#objects) can have. `hearsay "
         "classes` prints this page.\n" +
         format_role_section(sim::EntityRole::usable, "Things to use",
                             sim::make_usable_properties({})) +
         format_role_section(sim::EntityRole::zone, "Zones", sim::make_zone_properties({})) +
         format_role_section(sim::EntityRole::passive, "Places", {});
}

}  // namespace hearsay::content
