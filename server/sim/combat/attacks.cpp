#include "server/sim/combat/attacks.h"

#include <algorithm>

#include "server/sim/combat/hostiles.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_following.h"
#include "server/sim/party/party.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

template <class Bodies>
std::optional<BodyId> find_nearest_body(const StepContext& context, const Bodies& bodies,
                                        Point position) {
  const auto it = std::ranges::min_element(bodies, {}, [&](BodyId id) {
    return compute_distance_squared(context.world.bodies[id].position, position);
  });
  return it == bodies.end() ? std::nullopt : std::optional{*it};
}

}  // namespace

IntentResult perform_leader_attack(const StepContext& context, Player& player) {
  const Rules& rules = context.content.rules;
  if (player.conversation || player.is_down()) {
    return reject_intent(phrase::action_unavailable);
  }
  if (context.world.now < player.party_state.next_attack_tick) {
    return reject_intent(phrase::rate_limited);
  }

  player.party_state.next_attack_tick = context.world.now + rules.attack_cooldown;
  get_mutable_body_status(context, player.body).attack_tick = context.world.now;
  if (const auto enemy =
          find_nearest_body(context, find_visible_hostiles(context, player, rules.attack_range),
                            context.get_body(player).position)) {
    damage_hostile(context, player, *enemy,
                   compute_member_stats(context.content, player, player.party_state.leader).attack);
  }
  return {};
}

bool update_companion_combat(const StepContext& context, Player& player, Companion& companion) {
  const Rules& rules = context.content.rules;
  const Body& body = context.world.bodies[companion.body];
  const auto enemy = find_nearest_body(context, player.party_state.enemies, body.position);
  if (!enemy) {
    return false;
  }

  const Point goal = context.world.bodies[*enemy].position;
  walk_towards(context, companion.body, companion.path, goal, rules.attack_range * 3 / 4,
               rules.player_speed_per_tick);
  if (companion.next_attack_tick <= context.world.now &&
      can_hit_target(context, companion.body, *enemy)) {
    // A companion's cooldown is twice the player's, so that the player is the more effective
    // fighter.
    companion.next_attack_tick = context.world.now + (2 * rules.attack_cooldown);
    stop_body(context, companion.body, goal);
    get_mutable_body_status(context, companion.body).attack_tick = context.world.now;
    damage_hostile(context, player, *enemy,
                   compute_member_stats(context.content, player, companion.member).attack);
  }
  return true;
}

}  // namespace hearsay::sim
