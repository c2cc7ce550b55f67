#include "server/sim/party/following.h"

#include "server/sim/combat/attacks.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_following.h"

namespace hearsay::sim {
namespace {

constexpr Millimetres first_follow_distance = 1300;
constexpr Millimetres follow_distance_increment = 600;
// The extra distance that the leader must move away before a stationary companion starts to follow.
constexpr Millimetres follow_hysteresis = 400;

void teleport_companion(const StepContext& context, const Player& player, Companion& companion) {
  const Body& leader = context.get_body(player);
  teleport_body(context, companion.body, {leader.map, get_position_behind_leader(context, player)});
  set_body_movement(context, companion.body, {leader.movement.heading});
  companion.path = {};
}

void follow_leader(const StepContext& context, const Player& player, Companion& companion,
                   Millimetres follow_distance) {
  const Body& body = context.world.bodies[companion.body];
  const Point goal = context.get_body(player).position;
  const Millimetres goal_radius =
      follow_distance + (body.movement.speed_per_tick == 0 ? follow_hysteresis : 0);
  const bool is_walking = walk_towards(context, companion.body, companion.path, goal, goal_radius,
                                       context.content.rules.player_speed_per_tick);
  if (!is_walking && !is_within_range(body.position, goal, goal_radius + (2 * metre))) {
    teleport_companion(context, player, companion);
  }
}

}  // namespace

void update_companions(const StepContext& context, Player& player) {
  const Body& leader = context.get_body(player);
  Millimetres follow_distance = first_follow_distance;

  // The loop uses an index, because an attack can end a combat and so modify the party.
  for (std::size_t index = 0; index < player.party_state.companions.size(); ++index) {
    Companion& companion = player.party_state.companions[index];
    const Body& body = context.world.bodies[companion.body];
    if (body.map != leader.map ||
        !is_within_range(body.position, leader.position, max_follow_distance)) {
      teleport_companion(context, player, companion);
    } else if (body.status.is_down()) {
      stop_body(context, companion.body);
    } else if (!update_companion_combat(context, player, companion)) {
      follow_leader(context, player, companion,
                    std::exchange(follow_distance, follow_distance + follow_distance_increment));
    }
  }
}

Point get_position_behind_leader(const StepContext& context, const Player& player) {
  const Body& leader = context.get_body(player);
  const Point position_behind =
      leader.position - compute_offset(leader.movement.heading, 3 * metre / 4);
  return context.get_collision_map(player).can_walk_straight(leader.position, position_behind)
             ? position_behind
             : leader.position;
}

void teleport_companions_to_leader(const StepContext& context, Player& player) {
  for (Companion& companion : player.party_state.companions) {
    teleport_companion(context, player, companion);
  }
}

}  // namespace hearsay::sim
