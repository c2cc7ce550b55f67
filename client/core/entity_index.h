#pragma once

#include <map>
#include <string>
#include <string_view>

#include "client/core/map_loader.h"
#include "client/core/replica.h"
#include "shared/core/sorted_map.h"

namespace hearsay::client {

// Looks up the map's entities and the player's companions, by name or by body.
class EntityIndex {
 public:
  EntityIndex(const Replica& replica, const MapLoader& map_loader)
      : view_{replica.get_view()}, map_loader_{map_loader} {}

  // Discards the entries of the previous map. Call this after a map loads.
  void handle_map_loaded();
  // Rebuilds the companion entities from the party. Call this after the party changes.
  void rebuild_companions();

  // Returns the companion or map entity called `name`, or null if there is none.
  [[nodiscard]] const MapEntity* find_map_entity(std::string_view name) const;
  // Returns the player's conversation partner, or null if there is none on this map.
  [[nodiscard]] const MapEntity* get_conversation_partner() const;
  // Returns the player's companion that has `body`, or null if there is none.
  [[nodiscard]] const MapEntity* find_companion_by_body(BodyId body) const;
  // Returns the NPC that has `body`, or null if that NPC is hidden from this player or not defined.
  // After a reload, a body can be received before the map that defines its NPC.
  const MapEntity* find_npc_by_body(BodyId body);

 private:
  const View& view_;
  const MapLoader& map_loader_;
  std::map<BodyId, const MapEntity*> npcs_by_body_;
  // The companions by entity name. A companion takes precedence over the NPC with the same name.
  SortedMap<std::string, MapEntity> companions_;
};

}  // namespace hearsay::client
