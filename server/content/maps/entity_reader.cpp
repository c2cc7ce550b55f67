#include "server/content/maps/entity_reader.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "server/content/maps/tiled/placement.h"
#include "server/content/maps/tiled/read_map.h"
#include "server/content/toml/table_reader.h"
#include "shared/core/limits.h"

namespace hearsay::content {
namespace {

using Entry = EntityProperties::Entry;

template <class Number>
std::optional<Entry> to_property_entry(std::optional<Number> number) {
  return number.transform([](Number value) { return Entry{static_cast<std::int32_t>(value)}; });
}

std::optional<Entry> to_property_entry(std::optional<std::string> text) {
  return text.transform([](const std::string& value) { return Entry{0, {value}}; });
}

// Returns the decimal property as a fixed-point entry, in thousandths. If the conversion loses
// precision, the entry also stores the number's source text.
std::optional<Entry> read_decimal(FieldsReader& fields,
                                  const sim::PropertyDefinition& property_definition) {
  auto entry = to_property_entry(fields.read_distance(
      property_definition.name, {property_definition.min_value, property_definition.max_value}));
  if (const auto raw_text = fields.read_text(property_definition.name);
      entry && raw_text && parse_number(*raw_text) != entry->number / double{metre}) {
    entry->strings = {*raw_text};
  }
  return entry;
}

// Reads the property that `property_definition` describes from `fields`. Returns nullopt if the
// property is absent or invalid, except that a list type always yields an entry.
std::optional<Entry> read_entry(FieldsReader& fields,
                                const sim::PropertyDefinition& property_definition) {
  const std::string_view name = property_definition.name;
  switch (property_definition.type) {
    case sim::PropertyType::boolean:
      return to_property_entry(fields.read_flag(name));
    case sim::PropertyType::integer:
      return to_property_entry(fields.read_integer(
          name, {property_definition.min_value, property_definition.max_value}));
    case sim::PropertyType::decimal:
      return read_decimal(fields, property_definition);
    case sim::PropertyType::seconds:
      return to_property_entry(
          fields.read_duration(name, property_definition.min_value).transform([](Ticks time) {
            return time.count();
          }));
    case sim::PropertyType::choice:
      return fields.read_choice(name, property_definition.choices)
          .transform([&](std::size_t index) {
            return Entry{static_cast<std::int32_t>(index),
                         {std::string{property_definition.choices[index]}}};
          });
    case sim::PropertyType::string_list:
      return Entry{.strings = fields.read_list(name)};
    case sim::PropertyType::name_list:
      return Entry{.strings = fields.read_names(name)};
    case sim::PropertyType::item_list:
      return Entry{.items = fields.read_count_list(name)};
    case sim::PropertyType::multiline_text:
      return to_property_entry(fields.read_text(name, max_text_bytes));
    default:
      return to_property_entry(fields.read_text(name));
  }
}

void record_setting_references(const sim::PropertyDefinition& property_definition,
                               const Entry& entry, const std::string& owner,
                               const SourceLocation& position, script::Compilation& compilation) {
  if (property_definition.reference_type < script::Type::item) {
    return;
  }
  for (const std::string& text : entry.strings) {
    compilation.content_references.push_back(
        {property_definition.reference_type, text, position, owner});
  }
  for (const auto& [item, count] : entry.items) {
    compilation.content_references.push_back({property_definition.reference_type, item, position});
  }
}

// Returns `bounds` clamped to `map` and expanded to collision cell boundaries, as for walls. A
// zero-size `bounds` first becomes a 1 m square centred on that point.
Box snap_area_to_cells(const tiled::Map& map, Box bounds) {
  if (bounds.min_corner == bounds.max_corner) {
    bounds = make_centred_box(bounds.min_corner, metre / 2);
  }
  const auto snap_point = [&](Point point, Millimetres rounding) {
    const auto snap_coordinate = [&](Millimetres coordinate, int tile_count) {
      return std::clamp(coordinate + rounding, 0, tile_count * metre) / CollisionMask::cell_size *
             CollisionMask::cell_size;
    };
    return Point{snap_coordinate(point.x, map.width), snap_coordinate(point.y, map.height)};
  };
  return {snap_point(bounds.min_corner, 0),
          snap_point(bounds.max_corner, CollisionMask::cell_size - 1)};
}

// Returns whether `object` is a closed shape that does not fill its bounding box.
bool needs_outline(const tiled::Object& object, Box bounds) {
  using enum tiled::Object::Shape;
  const bool is_axis_aligned =
      object.shape == rectangle && std::fmod(object.rotation_degrees, 90) == 0;
  return !is_axis_aligned && object.shape != polyline && object.shape != none &&
         bounds.min_corner.x < bounds.max_corner.x && bounds.min_corner.y < bounds.max_corner.y;
}

// Returns a point inside `outline` with the same y coordinate as `centre`. The centre of the
// bounding box may be outside the polygon, and is then unusable as a destination within the zone.
Point find_interior_point(std::span<const Point> outline, Point centre) {
  const std::vector<Box> spans = find_spans(outline, centre.y);
  const auto widest_span = std::ranges::max_element(
      spans, {}, [](Box span) { return span.max_corner.x - span.min_corner.x; });
  return widest_span == spans.end()
             ? centre
             : interpolate_point(widest_span->min_corner, widest_span->max_corner, 1, 2);
}

}  // namespace

MapEntities EntityReader::read_map(const tiled::Map& map, MapId id) {
  MapEntities entities;
  for (const tiled::Layer& layer : map.layers) {
    for (const tiled::Object& object : layer.objects) {
      if (const sim::EntityClass* entity_class = sim::find_entity_class(object.class_name)) {
        entities.indexes[&object] = entities.entities.size();
        entities.entities.emplace_back(read_object(map, object, layer.offset, *entity_class))
            .entity.map = id;
      } else if (!object.class_name.empty() && unknown_classes_.insert(object.class_name).second) {
        compilation_.diagnostics.add_warning(
            object.position,
            fmt::format("objects of class {} are ignored{}", quote_string(object.class_name),
                        format_suggestion(object.class_name,
                                          std::views::transform(sim::get_entity_classes(),
                                                                &sim::EntityClass::name))));
      }
    }
  }
  return entities;
}

LocatedEntity EntityReader::read_object(const tiled::Map& map, const tiled::Object& object,
                                        tiled::Pixels offset,
                                        const sim::EntityClass& entity_class) {
  const std::vector<tiled::Pixels> outline = compute_outline(object, offset);
  const Box bounds = compute_bounds(map, outline);
  EntityDefinition entity{
      .name = object.name.empty() ? make_default_object_name(map, object.id) : object.name,
      .display_name = entity_class.has_body ? object.name : "",
      .entity_class = &entity_class,
      .position = interpolate_point(bounds.min_corner, bounds.max_corner, 1, 2),
      .area = snap_area_to_cells(map, bounds)};

  if (entity_class.role != sim::EntityRole::usable && needs_outline(object, bounds)) {
    for (const tiled::Pixels vertex : outline) {
      entity.polygon.push_back(to_point(map, vertex));
    }
    if (entity_class.role == sim::EntityRole::zone) {
      entity.position = find_interior_point(entity.polygon, entity.position);
    }
  }

  // The interaction point of a tall tile object is near its base, not at its centre.
  if (object.tile) {
    entity.position.y = std::max(entity.position.y, bounds.max_corner.y - (metre / 2));
  }

  if (entity.name.size() > max_name_bytes || entity.name.contains("//")) {
    compilation_.diagnostics.add_error(
        object.position,
        fmt::format(R"(a name must be at most {} bytes, and must not contain "//")",
                    max_name_bytes));
  }
  if (!contains({{}, {(map.width * metre) + 1, (map.height * metre) + 1}}, entity.position)) {
    compilation_.diagnostics.add_error(
        object.position, fmt::format("{} {} is outside the map; move it inside", entity_class.name,
                                     quote_string(entity.name)));
  }

  read_settings(entity, object.properties, object.position);
  return {std::move(entity), object.position};
}

void EntityReader::read_settings(EntityDefinition& entity, std::span<const Field> properties,
                                 const SourceLocation& position) {
  const std::string owner =
      fmt::format("{} {}", entity.entity_class->name, quote_string(entity.name));
  FieldsReader fields{properties, owner, compilation_.diagnostics};
  entity.properties = get_default_settings(*entity.entity_class);

  for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
    const Field* field = fields.find_field(property_definition.name);
    if (auto entry = field != nullptr ? read_entry(fields, property_definition) : std::nullopt) {
      record_setting_references(property_definition, *entry, owner, field->position, compilation_);
      entity.properties.entries[field->name] = *std::move(entry);
    } else if (property_definition.is_required) {
      compilation_.diagnostics.add_error(
          position,
          fmt::format("{} needs the property {}. {}", owner, quote_string(property_definition.name),
                      property_definition.summary));
    }
  }
  fields.report_unknown_fields(Diagnostic::Severity::warning);

  apply_common_settings(entity, fields);
  if (entity.entity_class->initialize != nullptr) {
    entity.entity_class->initialize(entity);
  }
  if (entity.verbs.size() > max_verbs) {
    compilation_.diagnostics.add_warning(
        fields.find_field("extra_verbs")->position,
        fmt::format("there are only two buttons, so {} does not offer {}",
                    quote_string(entity.name), quote_string(entity.verbs[max_verbs])));
    entity.verbs.resize(max_verbs);
  }
}

const EntityProperties& EntityReader::get_default_settings(const sim::EntityClass& entity_class) {
  const auto [it, is_new] = default_settings_.try_emplace(&entity_class);
  for (const sim::PropertyDefinition& property_definition :
       is_new ? std::span{entity_class.properties} : std::span<const sim::PropertyDefinition>{}) {
    const Field field{std::string{property_definition.name},
                      {std::string{property_definition.default_value}}};
    FieldsReader fields{{&field, 1}, std::string{entity_class.name}, compilation_.diagnostics};
    if (!property_definition.default_value.empty()) {
      it->second.entries[field.name] = read_entry(fields, property_definition).value();
    }
  }
  return it->second;
}

// Copies the settings that the simulation reads for every entity class into the members of
// `entity`.
void EntityReader::apply_common_settings(EntityDefinition& entity, FieldsReader& fields) {
  const EntityProperties& settings = entity.properties;
  const auto is_set = [&](std::string_view name) { return settings.entries.contains(name); };

  entity.display_name =
      is_set("display_name") ? settings.get_string("display_name") : entity.display_name;
  entity.script = settings.get_string(is_set("script") ? "script" : "dialogue");
  entity.has_separate_dialogue = is_set("script") && is_set("dialogue");
  entity.tags = settings.get_strings("tags");
  entity.tags.insert(entity.tags.begin(), entity.name);
  entity.starts_enabled = !is_set("enabled") || settings.get_flag("enabled");
  entity.starts_open = settings.get_flag("open");
  entity.is_shared = settings.get_flag("shared");
  entity.has_focus_hooks = is_set("on_focus") || is_set("on_unfocus");
  if (entity.entity_class->has_body) {
    entity.body.emplace();
  }

  if (entity.entity_class->role == sim::EntityRole::usable) {
    entity.range =
        is_set("range") ? settings.get_number("range") : rules_.default_interaction_range;
    entity.verbs = settings.get_strings("extra_verbs");
    entity.verbs.insert(entity.verbs.begin(), settings.get_string("verb"));
  }
  if (is_set("condition")) {
    entity.condition = compile_condition(settings.get_string("condition"),
                                         fields.find_field("condition")->position, compilation_);
  }
}

}  // namespace hearsay::content
