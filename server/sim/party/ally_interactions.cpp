#include "server/sim/party/ally_interactions.h"

#include "server/sim/party/party.h"
#include "server/sim/party/party_bodies.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

template <class Bodies>
std::optional<BodyId> find_nearest_ally_in_range(const StepContext& context, const Player& player,
                                                 const Bodies& bodies) {
  const Body& player_body = context.get_body(player);
  std::optional<BodyId> nearest;
  std::int64_t min_distance_squared =
      compute_square(context.content.rules.default_interaction_range) + 1;
  for (const BodyId id : bodies) {
    const Body& body = context.world.bodies[id];
    const std::int64_t squared_distance =
        compute_distance_squared(body.position, player_body.position);
    if (body.map == player_body.map && squared_distance < min_distance_squared &&
        context.get_collision_map(player).can_see(player_body.position, body.position)) {
      nearest = id;
      min_distance_squared = squared_distance;
    }
  }
  return nearest;
}

}  // namespace

std::optional<Interaction> find_revive_interaction(const StepContext& context,
                                                   const Player& player) {
  return find_nearest_ally_in_range(context, player, context.world.downed_bodies)
      .transform([](BodyId body) { return Interaction{.verb = phrase::revive, .ally = body}; });
}

std::optional<Interaction> find_companion_interaction(const StepContext& context,
                                                      const Player& player) {
  const PartyState& party_state = player.party_state;
  if (party_state.companions.empty() || !party_state.enemies.empty() ||
      context.get_body(player).movement.speed_per_tick != 0) {
    return std::nullopt;
  }

  std::vector<BodyId> member_bodies;
  for (const Companion& companion : party_state.companions) {
    if (!companion.member.empty()) {
      member_bodies.push_back(companion.body);
    }
  }
  const auto body = find_nearest_ally_in_range(context, player, member_bodies);
  const auto entity =
      body ? find_by_name(context.content.entities,
                          get_member_entity_name(player, get_member_for_body(player, *body)))
           : std::nullopt;
  return entity.transform(
      [&](EntityId id) { return Interaction{id, phrase::talk_verb, {}, body}; });
}

bool is_ally_interaction_available(const StepContext& context, const Player& player,
                                   const Interaction& interaction) {
  if (interaction.verb == phrase::revive) {
    return context.world.downed_bodies.contains(interaction.ally.value());
  }
  return find_companion_by_entity(player, context.content.entities[interaction.entity].name) !=
             nullptr &&
         !context.world.downed_bodies.contains(interaction.ally.value());
}

std::string get_ally_name(const StepContext& context, BodyId body) {
  const Player& owner = context.world.players.at(context.world.bodies[body].owner);
  const std::string& member = get_member_for_body(owner, body);
  return member.empty() ? owner.character.name : member;
}

IntentResult revive_ally(const StepContext& context, BodyId body) {
  Player& owner = context.world.players.at(context.world.bodies[body].owner);
  const std::string member = get_member_for_body(owner, body);
  return run_transaction(context, owner, [&](ScriptTransaction& transaction) {
    change_health(transaction, member,
                  (compute_member_stats(context.content, owner, member).health + 1) / 2);
    return ScriptStatus{};
  });
}

}  // namespace hearsay::sim
