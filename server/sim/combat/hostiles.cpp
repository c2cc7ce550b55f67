#include "server/sim/combat/hostiles.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "server/sim/chat/chat.h"
#include "server/sim/commerce/items.h"
#include "server/sim/entities/state.h"
#include "server/sim/events/record_event.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_following.h"
#include "server/sim/party/party.h"
#include "server/sim/party/party_bodies.h"
#include "server/sim/quests/progress.h"
#include "server/sim/routines/npcs.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

Location get_leash_origin(const StepContext& context, BodyId hostile) {
  const auto combat = context.world.combat_states.find(hostile);
  const Body& body = context.world.bodies[hostile];
  return combat != context.world.combat_states.end() ? combat->second.start_location
                                                     : Location{body.map, body.position};
}

bool is_within_leash(const StepContext& context, const Player* player,
                     const EntityDefinition& hostile) {
  const auto [map, leash_origin] = get_leash_origin(context, hostile.body.value());
  return player != nullptr && context.get_body(*player).map == map &&
         is_within_range(context.get_body(*player).position, leash_origin,
                         hostile.properties.get_number("leash"));
}

// Returns whether `hostile` may target `player`. A player in a conversation cannot attack, and so
// is not a valid target.
bool is_valid_target(const StepContext& context, const Player* player,
                     const EntityDefinition& hostile) {
  return is_within_leash(context, player, hostile) && !player->is_down() && !player->conversation &&
         !player->movement_input.is_loading_map;
}

void engage_hostile(const StepContext& context, Player& player, BodyId hostile) {
  if (!context.world.combat_states.contains(hostile)) {
    interrupt_routine(context, hostile);
    context.world.combat_states.emplace(hostile, CombatState{get_leash_origin(context, hostile)});
  }
  CombatState& combat = context.world.combat_states.at(hostile);
  combat.target = combat.target.value_or(player.get_account_id());
  combat.attackers.insert(player.get_account_id());
  player.party_state.enemies.insert(hostile);
}

void disengage_hostile(const StepContext& context, BodyId hostile, CombatState& combat) {
  for (const AccountId account : std::exchange(combat.attackers, {})) {
    if (Player* player = context.find_player(account)) {
      player->party_state.enemies.erase(hostile);
    }
  }
  combat = {combat.start_location};
  update_damage_percent(context, hostile, 1, 1);
}

void end_combat(const StepContext& context, BodyId hostile, Location location) {
  context.world.combat_states.erase(hostile);
  teleport_body(context, hostile, location);
  wake_npc_next_tick(context, hostile);
  set_body_movement(context, hostile, {context.content.npcs[hostile].facing});
}

// Grants `player` the rewards for defeating `hostile`. Loot uses a separate transaction, so the
// other rewards are granted even if the inventory is full.
void award_defeat_rewards(const StepContext& context, Player& player,
                          const EntityDefinition& hostile) {
  std::ignore = run_transaction(context, player, [&](ScriptTransaction& transaction) {
    advance_objectives(transaction, Objective::Kind::defeat, hostile.tags, "");
    record_event(transaction, {.type = built_in_event::defeated, .npc = hostile.name});
    give_experience(transaction, hostile.properties.get_number("experience"));
    return ScriptStatus{};
  });
  const IntentResult loot_result =
      run_transaction(context, player, [&](ScriptTransaction& transaction) {
        return exchange_items(transaction, player, {}, hostile.properties.get_items("loot"),
                              {built_in_event::defeated, hostile.name});
      });
  if (!loot_result) {
    send_system_message(context, player, loot_result.error());
  }
}

void defeat_hostile(const StepContext& context, Player& final_attacker, BodyId hostile) {
  CombatState& combat = context.world.combat_states.at(hostile);
  const std::set<AccountId> attackers = combat.attackers;
  disengage_hostile(context, hostile, combat);
  end_combat(context, hostile,
             {context.get_npc_entity(hostile).map, context.get_npc_entity(hostile).position});
  std::ignore = run_transaction(context, final_attacker, [&](ScriptTransaction& transaction) {
    set_enabled(transaction, context.content.npcs[hostile].entity, false);
    return ScriptStatus{};
  });

  for (const AccountId account : attackers) {
    if (Player* player = context.find_player(account)) {
      award_defeat_rewards(context, *player, context.get_npc_entity(hostile));
    }
  }
}

// Returns the body of the party member that is nearest to `attacker_position` and is not down.
BodyId select_party_target(const StepContext& context, const Player& player,
                           Point attacker_position) {
  BodyId target_body = player.body;
  for (const Companion& companion : player.party_state.companions) {
    const Body& body = context.world.bodies[companion.body];
    if (!body.status.is_down() &&
        compute_distance_squared(body.position, attacker_position) <
            compute_distance_squared(context.world.bodies[target_body].position,
                                     attacker_position)) {
      target_body = companion.body;
    }
  }
  return target_body;
}

void chase_target(const StepContext& context, BodyId hostile, CombatState& combat, Player& player) {
  const EntityProperties& properties = context.get_npc_entity(hostile).properties;
  const BodyId target_body =
      select_party_target(context, player, context.world.bodies[hostile].position);
  const Point goal = context.world.bodies[target_body].position;
  walk_towards(context, hostile, combat.path, goal, context.content.rules.attack_range * 2 / 3,
               properties.get_number("speed") / ticks_per_second);

  if (combat.next_attack_tick <= context.world.now &&
      can_hit_target(context, hostile, target_body)) {
    combat.next_attack_tick = context.world.now + properties.get_duration("cooldown");
    stop_body(context, hostile, goal);
    get_mutable_body_status(context, hostile).attack_tick = context.world.now;
    damage_member(context, player, std::string{get_member_for_body(player, target_body)},
                  properties.get_number("attack"));
  }
}

void update_combat(const StepContext& context, BodyId hostile, CombatState& combat) {
  const EntityDefinition& entity = context.get_npc_entity(hostile);
  std::erase_if(combat.attackers, [&](AccountId account) {
    Player* player = context.find_player(account);
    const bool has_left = !is_within_leash(context, player, entity);
    if (has_left && player != nullptr) {
      player->party_state.enemies.erase(hostile);
    }
    return has_left;
  });

  const auto is_still_valid_target = [&](AccountId account) {
    return is_valid_target(context, context.find_player(account), entity);
  };
  if (combat.target && !is_still_valid_target(*combat.target)) {
    const auto next_target = std::ranges::find_if(combat.attackers, is_still_valid_target);
    combat.target =
        next_target == combat.attackers.end() ? std::nullopt : std::optional{*next_target};
  }

  if (combat.target && is_enabled(entity, get_shared_entity_state(context.world, entity))) {
    chase_target(context, hostile, combat, context.world.players.at(*combat.target));
    return;
  }
  if (!combat.attackers.empty() || combat.damage > 0) {
    disengage_hostile(context, hostile, combat);
  }
  if (!walk_towards(context, hostile, combat.path, combat.start_location.position, metre / 4,
                    entity.properties.get_number("speed") / ticks_per_second)) {
    end_combat(context, hostile, combat.start_location);
  }
}

}  // namespace

std::vector<BodyId> find_visible_hostiles(const StepContext& context, Player& player,
                                          Millimetres max_distance) {
  const Body& body = context.get_body(player);
  std::vector<BodyId> hostiles;
  context.world.usable_entity_grids[body.map].for_each_near(
      body.position, max_distance, [&](EntityId id) {
        const EntityDefinition& entity = context.content.entities[id];
        if (entity.body && context.content.npcs[*entity.body].is_hostile &&
            is_within_range(body.position, context.get_entity_position(id), max_distance) &&
            is_available(context, player, entity) &&
            context.get_collision_map(player).can_see(body.position,
                                                      context.get_entity_position(id))) {
          hostiles.push_back(*entity.body);
        }
      });
  std::ranges::sort(hostiles);
  return hostiles;
}

void alert_nearby_hostiles(const StepContext& context, Player& player) {
  const Body& body = context.get_body(player);
  const Millimetres max_detection_range = context.content.maps[body.map].max_detection_range;
  for (const BodyId id : max_detection_range > 0
                             ? find_visible_hostiles(context, player, max_detection_range)
                             : std::vector<BodyId>{}) {
    const EntityDefinition& entity = context.get_npc_entity(id);
    const auto combat = context.world.combat_states.find(id);
    if ((combat == context.world.combat_states.end() || !combat->second.target) &&
        is_valid_target(context, &player, entity) &&
        is_within_range(body.position, context.world.bodies[id].position,
                        entity.properties.get_number("sight"))) {
      engage_hostile(context, player, id);
    }
  }
}

void update_combats(const StepContext& context) {
  for (auto entry = context.world.combat_states.begin();
       entry != context.world.combat_states.end();) {
    auto& [hostile, combat] = *entry++;
    update_combat(context, hostile, combat);
  }
}

bool can_hit_target(const StepContext& context, BodyId attacker, BodyId target) {
  const Body& attacker_body = context.world.bodies[attacker];
  const Body& target_body = context.world.bodies[target];
  return attacker_body.map == target_body.map &&
         is_within_range(attacker_body.position, target_body.position,
                         context.content.rules.attack_range) &&
         context.world.collision_maps[attacker_body.map].can_see(attacker_body.position,
                                                                 target_body.position);
}

void damage_hostile(const StepContext& context, Player& player, BodyId hostile, int damage) {
  engage_hostile(context, player, hostile);
  const int health = context.get_npc_entity(hostile).properties.get_number("health");
  const int total_damage = context.world.combat_states.at(hostile).damage += damage;
  if (total_damage >= health) {
    defeat_hostile(context, player, hostile);
  } else {
    update_damage_percent(context, hostile, health - total_damage, health);
  }
}

}  // namespace hearsay::sim
