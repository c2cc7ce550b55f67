#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "client/core/downloader.h"
#include "client/core/replica.h"
#include "shared/spatial/collision_map.h"

namespace hearsay::client {

// Downloads and loads the current map and its assets, and keeps its collision map up to date.
class MapLoader {
 public:
  // Images and sounds are downloaded only if `downloads_assets` is set.
  MapLoader(SecureConnection& connection, Profile& profile, const Replica& replica,
            bool downloads_assets)
      : profile_{profile},
        replica_{replica},
        downloader_{connection, profile},
        downloads_assets_{downloads_assets} {}

  // Queues the map file `file_hash` for download. The previous map stays loaded until `load_map` is
  // called.
  void request_map(const FileHash& file_hash);
  void request_asset(const FileHash& file_hash, std::optional<std::uint32_t> size = {});
  // Stores `chunk`. Returns false if `chunk` was not requested or completes a corrupt file.
  bool handle_chunk(const protocol::Chunk& chunk) { return downloader_.handle_chunk(chunk); }

  // Returns whether the requested map has downloaded and awaits `load_map`.
  [[nodiscard]] bool is_ready_to_load() const { return needs_map_ && downloader_.is_done(); }
  // Loads the requested map and requests its assets. Returns false if the file is not a map.
  bool load_map();

  // Rebuilds the collision map from the replica's entities. Does nothing while a map is pending.
  void rebuild_collision_map();
  // Opens or closes the barrier of `entity`, if there is one, and requests the entity's image.
  void handle_entity_view(const EntityView& entity);

  // Returns whether any map has loaded.
  [[nodiscard]] bool has_map() const { return map_ != nullptr; }
  // Returns whether the map of the latest map entry has loaded.
  [[nodiscard]] bool has_current_map() const { return has_map() && !needs_map_; }
  [[nodiscard]] const ClientMap& get_map() const { return *map_; }
  [[nodiscard]] const CollisionMap& get_collision_map() const { return collision_map_.value(); }
  // Returns the map entity named `name`, or null if there is none or no map is loaded.
  [[nodiscard]] const MapEntity* find_static_entity(std::string_view name) const;

  [[nodiscard]] bool is_downloading() const { return !downloader_.is_done(); }
  // Returns the asset download progress, from 0 to 1. Returns 0 until the map has loaded.
  [[nodiscard]] double get_download_progress() const {
    return needs_map_ ? 0 : downloader_.get_progress();
  }

 private:
  Profile& profile_;
  const Replica& replica_;
  Downloader downloader_;
  bool downloads_assets_;
  bool needs_map_ = false;
  std::shared_ptr<const ClientMap> map_;
  std::optional<CollisionMap> collision_map_;
};

}  // namespace hearsay::client
