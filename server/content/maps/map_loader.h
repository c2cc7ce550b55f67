#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/content/checks/reference_check.h"
#include "server/content/definitions/theme.h"
#include "server/content/files/asset_loader.h"
#include "server/content/maps/entity_reader.h"
#include "server/content/maps/tiled/resource_cache.h"

namespace hearsay::content {

// Loads a world's maps and their entities into `Content`.
class MapLoader {
 public:
  MapLoader(WorldFiles& files, Content& content, AssetLoader& assets,
            script::Compilation& compilation);

  // Loads `file` as the map `name`. Maps must be added in name order. Returns false if errors make
  // the map unusable.
  bool add_map(const std::string& name, const std::string& file);

  // Assigns an id to each loaded entity and appends the entity to `Content::entities`. Must be
  // called after the last `add_map`.
  void register_entities();

  // Sets `can_change_maps` on each NPC that is a mount or that an NPC reference in `references`
  // names. An NPC with that flag is listed in every client map.
  void mark_travelling_npcs(std::span<const script::ContentReference> references);

  // Returns the source location of the definition of the entity `id` in its map file.
  [[nodiscard]] const SourceLocation& get_source_location(EntityId id) const {
    return source_locations_[id];
  }

  // Encodes each map for clients and adds the result to `Content::downloads`. Each map's preloaded
  // assets include `preloaded_sounds`. Must be called only if loading reported no errors.
  void build_client_maps(const std::set<std::string>& preloaded_sounds,
                         const ThemeSettings& theme_settings);

 private:
  void register_entity(LocatedEntity located_entity);
  void assign_puzzles();
  void add_map_entities(const Theme& theme);

  Content& content_;
  AssetLoader& assets_;
  Diagnostics& diagnostics_;
  tiled::ResourceCache resource_cache_;
  EntityReader entity_reader_;
  std::vector<LocatedEntity> located_entities_;
  IdVector<EntityId, SourceLocation> source_locations_;
  IdVector<MapId, ClientMap> client_maps_;
};

}  // namespace hearsay::content
