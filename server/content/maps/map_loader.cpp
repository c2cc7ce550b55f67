#include "server/content/maps/map_loader.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "protocol/codec/messages.h"
#include "protocol/crypto/crypto.h"
#include "server/content/definitions/members.h"
#include "server/content/definitions/object_types.h"
#include "server/content/maps/collision.h"
#include "server/content/maps/render_layers.h"
#include "server/content/maps/tiled/read_map.h"
#include "server/content/maps/tiled_project.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

MapEntity make_map_entity(const Content& content, EntityId id, const Theme& theme) {
  const EntityDefinition& entity = content.entities[id];
  MapEntity map_entity{entity.name,
                       entity.display_name,
                       std::string{entity.entity_class->name},
                       entity.position,
                       entity.area,
                       entity.range,
                       entity.body,
                       entity.barrier,
                       entity.starts_open,
                       sim::is_hidden_when_disabled(entity) && !entity.starts_enabled};
  map_entity.id = id;
  map_entity.polygon = entity.polygon;
  if (const auto prop = content.object_types.find(entity.properties.get_string("prop"));
      prop != content.object_types.end()) {
    map_entity.appearance = prop->second.appearance;
  }
  if (const auto sound = content.sounds.find(entity.properties.get_string("sound"));
      sound != content.sounds.end()) {
    map_entity.sound = sound->second;
  }
  const auto has_body_image = [&](const std::string& tag) {
    return theme.files.contains("figures/" + to_lower_case(tag));
  };
  if (const auto tag = std::ranges::find_if(entity.tags, has_body_image);
      entity.body && tag != entity.tags.end()) {
    map_entity.properties.entries["figure"] = {0, {*tag}};
  }
  if (entity.carryable) {
    map_entity.appearance = entity.carryable->appearance;
    map_entity.is_removed = map_entity.is_removed || entity.carryable->parent_object;
  }
  for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
    if (const auto entry = property_definition.is_client_visible
                               ? entity.properties.entries.find(property_definition.name)
                               : entity.properties.entries.end();
        entry != entity.properties.entries.end()) {
      map_entity.properties.entries.insert(*entry);
    }
  }
  return map_entity;
}

std::set<FileHash> collect_image_hashes(const ClientMap& client_map) {
  std::set<FileHash> images;
  for (const Sprite& sprite : client_map.sprites) {
    for (const Frame& frame : sprite.frames) {
      images.insert(frame.region.image);
    }
  }
  const auto add_image = [&](const std::optional<ImageRegion>& image_region) {
    if (image_region) {
      images.insert(image_region->image);
    }
  };
  std::ranges::for_each(client_map.layers, add_image, &Layer::image);
  std::ranges::for_each(client_map.map_entities, add_image, &MapEntity::appearance);
  return images;
}

void mark_entities_with_props(ClientMap& client_map) {
  for (const Layer& layer : client_map.layers) {
    for (const Prop& prop : layer.props) {
      if (!prop.entity_name.empty()) {
        std::ranges::lower_bound(client_map.map_entities, prop.entity_name, {}, &MapEntity::name)
            ->has_prop = true;
      }
    }
  }
}

}  // namespace

MapLoader::MapLoader(WorldFiles& files, Content& content, AssetLoader& assets,
                     script::Compilation& compilation)
    : content_{content},
      assets_{assets},
      diagnostics_{compilation.diagnostics},
      resource_cache_{files, compilation.diagnostics},
      entity_reader_{content.rules, compilation} {
  for (const std::string& name : files.get_names()) {
    if (const auto project = get_file_kind(name) == FileKind::tiled_project
                                 ? files.read_text(name, diagnostics_)
                                 : std::nullopt) {
      resource_cache_.custom_types.read_project(*project, is_generated_default, diagnostics_);
    }
  }
}

bool MapLoader::add_map(const std::string& name, const std::string& file) {
  const MapId id = content_.maps.add({name});
  ClientMap& client_map = client_maps_.emplace_back();
  const auto tiled_map = read_map(file, resource_cache_);
  if (!tiled_map) {
    return false;
  }

  MapEntities entities = entity_reader_.read_map(*tiled_map, id);
  client_map = build_render_layers(*tiled_map, entities, assets_, diagnostics_);
  content_.maps[id].static_collision = build_static_collision(*tiled_map, entities, diagnostics_);
  content_.maps[id].origin = client_map.origin;
  std::ranges::move(entities.entities, std::back_inserter(located_entities_));
  return true;
}

void MapLoader::register_entities() {
  add_child_objects(located_entities_, content_, entity_reader_);
  add_member_proxies(located_entities_, content_);

  std::vector<LocatedEntity*> sorted_entities(located_entities_.size());
  std::ranges::transform(located_entities_, sorted_entities.begin(),
                         [](LocatedEntity& located_entity) { return &located_entity; });
  std::ranges::sort(sorted_entities, {}, [](const LocatedEntity* located_entity) {
    return std::pair{std::string_view{located_entity->entity.name}, located_entity};
  });

  content_.entities.reserve(sorted_entities.size());
  for (LocatedEntity* located_entity : sorted_entities) {
    register_entity(std::move(*located_entity));
  }
  link_child_objects(content_);
  assign_puzzles();
}

void MapLoader::register_entity(LocatedEntity located_entity) {
  EntityDefinition& entity = located_entity.entity;
  Map& map = content_.maps[entity.map];
  if (!content_.entities.empty() && content_.entities.back().name == entity.name &&
      !entity.name.contains("//")) {
    diagnostics_.add_error(
        located_entity.position,
        fmt::format("the object at {} is also named {}; rename one of them",
                    to_string(source_locations_.back()), quote_string(entity.name)));
  }

  if (entity.entity_class->name == "start") {
    map.spawn_points.push_back(entity.position);
    if (!CollisionMap{map.static_collision, content_.rules.body_radius}.can_fit_body(
            entity.position)) {
      diagnostics_.add_error(
          located_entity.position,
          fmt::format("start {} is in or against a wall; move it to a walkable area",
                      quote_string(entity.name)));
    }
  }
  if (entity.body) {
    entity.body =
        content_.npcs.add({content_.entities.get_next_id(), get_facing_property(entity.properties),
                           entity.properties.get_flag("hostile")});
  }
  map.max_interaction_range = std::max(map.max_interaction_range, entity.range);
  if (entity.properties.get_flag("hostile")) {
    map.max_detection_range =
        std::max(map.max_detection_range, entity.properties.get_number("sight"));
  }

  content_.entities.add(std::move(entity));
  source_locations_.add(std::move(located_entity.position));
}

void MapLoader::assign_puzzles() {
  auto& entities = content_.entities;
  for (EntityId puzzle{}; entities.has_id(puzzle); puzzle = increment_id(puzzle)) {
    for (EntityDefinition& entity : entities[puzzle].entity_class->name == "puzzle"
                                        ? std::span<EntityDefinition>{entities}
                                        : std::span<EntityDefinition>{}) {
      if (entity.entity_class->role != sim::EntityRole::passive &&
          entity.map == entities[puzzle].map && is_in_zone(entities[puzzle], entity.position)) {
        entity.puzzle = entity.puzzle.value_or(puzzle);
      }
    }
  }
}

void MapLoader::mark_travelling_npcs(std::span<const script::ContentReference> references) {
  for (const script::ContentReference& reference : references) {
    if (const auto id = reference.type == script::Type::npc
                            ? find_by_name(content_.entities, reference.name)
                            : std::nullopt) {
      content_.entities[*id].can_change_maps = true;
    }
  }

  for (const Npc& npc : content_.npcs) {
    EntityDefinition& entity = content_.entities[npc.entity];
    entity.can_change_maps = entity.can_change_maps || entity.action_point;
    for (Map& map : entity.can_change_maps ? std::span<Map>{content_.maps} : std::span<Map>{}) {
      map.max_interaction_range = std::max(map.max_interaction_range, entity.range);
      map.max_detection_range = std::max(
          map.max_detection_range, npc.is_hostile ? entity.properties.get_number("sight") : 0);
    }
  }
}

void MapLoader::add_map_entities(const Theme& theme) {
  for (EntityId id{}; content_.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content_.entities[id];
    if (entity.name.ends_with(make_placeholder_entity_name(""))) {
      continue;
    }

    client_maps_[entity.map].map_entities.push_back(make_map_entity(content_, id, theme));
    for (MapId other_map{}; entity.can_change_maps && content_.maps.has_id(other_map);
         other_map = increment_id(other_map)) {
      if (other_map != entity.map) {
        client_maps_[other_map]
            .map_entities.emplace_back(make_map_entity(content_, id, theme))
            .is_from_other_map = true;
      }
    }
  }
}

void MapLoader::build_client_maps(const std::set<std::string>& preloaded_sounds,
                                  const ThemeSettings& theme_settings) {
  add_map_entities(theme_settings.theme);
  for (MapId id{}; content_.maps.has_id(id); id = increment_id(id)) {
    Map& map = content_.maps[id];
    ClientMap client_map = std::move(client_maps_[id]);
    client_map.name = map.name;
    client_map.animations = content_.animations;
    client_map.theme = theme_settings.theme;
    client_map.is_indoors = std::ranges::count(theme_settings.indoor_maps, map.name) > 0;
    mark_entities_with_props(client_map);

    std::set<FileHash> files = collect_image_hashes(client_map);
    std::ranges::copy(std::views::values(client_map.theme.files),
                      std::inserter(files, files.end()));
    for (const std::string& sound : preloaded_sounds) {
      files.insert(content_.sounds.at(sound));
    }
    for (const FileHash& file : files) {
      client_map.assets.push_back(assets_.get_asset(file));
    }

    client_map.static_collision = std::move(map.static_collision);
    Bytes file = protocol::encode_map(client_map);
    map.static_collision = std::move(client_map.static_collision);
    map.client_map_hash = protocol::compute_sha256(file);
    content_.downloads[map.client_map_hash] = std::move(file);
  }
}

}  // namespace hearsay::content
