#pragma once

#include <expected>
#include <string>
#include <utility>

#include "server/model/content.h"
#include "server/model/output.h"
#include "server/model/world.h"

namespace hearsay::sim {

// The world, the content and the output of one `step` call, which are passed to most simulation
// functions.
struct StepContext {
  World& world;
  const Content& content;
  Output& output;

  void send_event(const Player& player, Event event) const {
    output.player_events.push_back({player.get_account_id(), std::move(event)});
  }

  [[nodiscard]] Body& get_body(const Player& player) const { return world.bodies[player.body]; }

  [[nodiscard]] const CollisionMap& get_collision_map(const Player& player) const {
    return world.collision_maps[get_body(player).map];
  }

  [[nodiscard]] const EntityDefinition& get_npc_entity(BodyId npc) const {
    return content.entities[content.npcs[npc].entity];
  }

  [[nodiscard]] Location get_location(const Player& player) const {
    return {get_body(player).map, get_body(player).position};
  }

  [[nodiscard]] Location get_location(EntityId id) const { return world.locations[id]; }
  [[nodiscard]] Point get_entity_position(EntityId id) const {
    return world.locations[id].position;
  }

  // Returns the player who controls `body`, or null for an NPC or a companion.
  [[nodiscard]] Player* find_controlling_player(BodyId body) const {
    Player* owner = find_player(world.bodies[body].owner);
    return owner != nullptr && owner->body == body ? owner : nullptr;
  }

  // Returns the player of `account`, or null if that player is not in the world.
  [[nodiscard]] Player* find_player(AccountId account) const {
    const auto it = world.players.find(account);
    return it == world.players.end() ? nullptr : &it->second;
  }

  // Behaves like `find_player`, but returns `world.null_player` for `AccountId::world`.
  [[nodiscard]] Player* find_actor(AccountId account) const {
    return account == AccountId::world ? &world.null_player : find_player(account);
  }
};

// The result of an intent: success, or a rejection reason to display to the player.
using IntentResult = std::expected<void, std::string>;

inline std::unexpected<std::string> reject_intent(std::string reason) {
  return std::unexpected{std::move(reason)};
}

}  // namespace hearsay::sim
