#include "server/playtest/fight_tracker.h"

#include <algorithm>

#include "server/sim/entities/state.h"

namespace hearsay::playtest {

std::vector<RecordedDefeat> FightTracker::find_defeats(const Content& content, const World& world) {
  const auto is_enabled = [&](const EntityDefinition& entity) {
    return sim::is_enabled(entity, sim::get_shared_entity_state(world, entity));
  };
  std::vector<const EntityDefinition*> entities;
  for (const Npc& npc : content.npcs) {
    if (npc.is_hostile) {
      entities.push_back(&content.entities[npc.entity]);
    }
  }

  std::vector<RecordedDefeat> defeats;
  for (const EntityDefinition* entity : entities) {
    HostileState& state = hostiles_[entity->name];
    state.fight.hostile = entity->name;
    state.fight.map = state.location.map;
    if (state.is_enabled && !is_enabled(*entity) && add_final_attackers(state, content, world)) {
      defeats.push_back(state.fight);
    }
  }

  for (const EntityDefinition* entity : entities) {
    HostileState& state = hostiles_[entity->name];
    const BodyId body = entity->body.value();
    state.is_enabled = is_enabled(*entity);
    state.location = {world.bodies[body].map, world.bodies[body].position};
    state.fight.follows_respawn = state.fight.follows_respawn || !state.is_enabled;
    update_participants(state.fight, world, body);
  }
  player_locations_.clear();
  for (const auto& [account, player] : world.players) {
    const Body& body = world.bodies[player.body];
    player_locations_[account] = {body.map, body.position};
  }
  previous_time_ = world.now;
  return defeats;
}

void FightTracker::update_participants(RecordedDefeat& fight, const World& world,
                                       BodyId hostile) const {
  const auto current_fight = world.combat_states.find(hostile);
  if (current_fight == world.combat_states.end()) {
    fight.participants.clear();
    fight.start_locations.clear();
    return;
  }

  const auto& attackers = current_fight->second.attackers;
  std::erase_if(fight.participants,
                [&](AccountId account) { return !attackers.contains(account); });
  if (fight.participants.empty()) {
    fight.start_locations = player_locations_;
  }
  for (const AccountId account : attackers) {
    if (std::ranges::count(fight.participants, account) == 0) {
      fight.participants.push_back(account);
    }
  }
}

bool FightTracker::add_final_attackers(HostileState& state, const Content& content,
                                       const World& world) const {
  std::vector<AccountId>& participants = state.fight.participants;
  std::erase_if(participants, [&](AccountId account) { return !world.players.contains(account); });

  bool was_attacked = false;
  for (const auto& [account, player] : world.players) {
    const Body& body = world.bodies[player.body];
    if (std::ranges::count(participants, account) > 0) {
      was_attacked = was_attacked || has_attacked(body) ||
                     std::ranges::any_of(player.party_state.companions, [&](const Companion& ally) {
                       return has_attacked(world.bodies[ally.body]);
                     });
    } else if (has_attacked(body) && is_attack_target(state, body, content.rules)) {
      participants.push_back(account);
      was_attacked = true;
    }
  }
  return was_attacked;
}

bool FightTracker::has_attacked(const Body& body) const {
  return body.status.attack_tick > Ticks{} && body.status.attack_tick >= previous_time_;
}

// Returns whether the NPC in `state` is the nearest hostile NPC in range of `attacker`, and is
// therefore the attack's target. `tolerance` allows for movement within the batch.
bool FightTracker::is_attack_target(const HostileState& state, const Body& attacker,
                                    const Rules& rules) const {
  constexpr Millimetres tolerance = metre / 4;
  const auto is_nearer = [&](const auto& entry) {
    const HostileState& other = entry.second;
    return other.is_enabled && other.location.map == attacker.map &&
           compute_distance_squared(other.location.position, attacker.position) <
               compute_distance_squared(state.location.position, attacker.position);
  };
  return state.location.map == attacker.map &&
         is_within_range(attacker.position, state.location.position,
                         rules.attack_range + tolerance) &&
         std::ranges::none_of(hostiles_, is_nearer);
}

}  // namespace hearsay::playtest
