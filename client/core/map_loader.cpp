#include "client/core/map_loader.h"

#include <algorithm>
#include <functional>

namespace hearsay::client {

void MapLoader::request_map(const FileHash& file_hash) {
  downloader_.request_file(file_hash);
  needs_map_ = true;
}

void MapLoader::request_asset(const FileHash& file_hash, std::optional<std::uint32_t> size) {
  if (downloads_assets_) {
    downloader_.request_file(file_hash, size);
  }
}

bool MapLoader::load_map() {
  needs_map_ = false;
  map_ = profile_.load_map(replica_.get_map_entry().map);
  if (!map_) {
    return false;
  }
  rebuild_collision_map();
  for (const auto& [file_hash, size] : map_->assets) {
    request_asset(file_hash, size);
  }
  return true;
}

void MapLoader::rebuild_collision_map() {
  if (!has_current_map()) {
    return;
  }
  collision_map_.emplace(map_->static_collision, replica_.get_map_entry().body_radius);
  for (const MapEntity& map_entity : map_->map_entities) {
    if (map_entity.barrier && !resolve_entity_view(replica_.get_view(), map_entity).is_open) {
      collision_map_->set_barrier(*map_entity.barrier, true);
    }
  }
}

void MapLoader::handle_entity_view(const EntityView& entity) {
  if (const MapEntity* map_entity = needs_map_ ? nullptr : find_static_entity(entity.name);
      map_entity != nullptr && map_entity->barrier) {
    collision_map_.value().set_barrier(*map_entity->barrier, !entity.is_open);
  }
  if (entity.appearance) {
    request_asset(entity.appearance->image);
  }
}

const MapEntity* MapLoader::find_static_entity(std::string_view name) const {
  if (!map_) {
    return nullptr;
  }
  const auto it = std::ranges::lower_bound(map_->map_entities, name, std::less{}, &MapEntity::name);
  return it != map_->map_entities.end() && it->name == name ? &*it : nullptr;
}

}  // namespace hearsay::client
