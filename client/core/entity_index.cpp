#include "client/core/entity_index.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace hearsay::client {
namespace {

EntityProperties make_companion_properties() {
  EntityProperties properties;
  for (const auto& [name, value] : {std::pair{"faces_player", 1},
                                    {"camera", 1},
                                    {"camera_zoom", 1330},
                                    {"plate_height", 1150},
                                    {"box_height", 1150}}) {
    properties.entries[name] = {value};
  }
  return properties;
}

}  // namespace

void EntityIndex::handle_map_loaded() {
  npcs_by_body_.clear();
  rebuild_companions();
}

void EntityIndex::rebuild_companions() {
  companions_.clear();
  for (const PartyMemberView& party_member : view_.party.members | std::views::drop(1)) {
    const MapEntity* npc = map_loader_.find_static_entity(party_member.entity_name);
    MapEntity map_entity = npc != nullptr ? *npc
                                          : MapEntity{.name = party_member.entity_name,
                                                      .range = 2 * metre,
                                                      .properties = make_companion_properties()};
    map_entity.display_name = party_member.display_name;
    map_entity.body = party_member.body;
    companions_[party_member.entity_name] = std::move(map_entity);
  }
  companions_.erase("");
}

const MapEntity* EntityIndex::find_map_entity(std::string_view name) const {
  const auto companion = companions_.find(name);
  return companion == companions_.end() ? map_loader_.find_static_entity(name) : &companion->second;
}

const MapEntity* EntityIndex::get_conversation_partner() const {
  return view_.dialogue_view ? find_map_entity(view_.dialogue_view->partner) : nullptr;
}

const MapEntity* EntityIndex::find_companion_by_body(BodyId body) const {
  const MapEntity* match = nullptr;
  for (const auto& [name, companion] : companions_) {
    match = companion.body == body ? &companion : match;
  }
  return match;
}

const MapEntity* EntityIndex::find_npc_by_body(BodyId body) {
  const auto [entry, is_new] = npcs_by_body_.try_emplace(body);
  if (is_new) {
    const auto& map_entities = map_loader_.get_map().map_entities;
    const auto it = std::ranges::find(map_entities, body, &MapEntity::body);
    entry->second = it == map_entities.end() ? nullptr : &*it;
  }

  const MapEntity* npc = entry->second;
  if (npc == nullptr ||
      std::ranges::count(view_.party.members, npc->name, &PartyMemberView::entity_name) > 0) {
    return nullptr;
  }
  const auto entity_it = view_.entities.find(npc->name);
  const bool is_gone =
      entity_it == view_.entities.end() ? npc->is_removed : entity_it->second.is_removed;
  return is_gone ? nullptr : npc;
}

}  // namespace hearsay::client
