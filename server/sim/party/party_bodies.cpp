#include "server/sim/party/party_bodies.h"

#include <algorithm>
#include <tuple>

#include "server/sim/carrying/carrying.h"
#include "server/sim/chat/chat.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/path_following.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/movement/warping.h"
#include "server/sim/party/following.h"
#include "server/sim/party/party.h"
#include "server/sim/players/lifecycle.h"
#include "shared/core/check.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

// Returns the spawn position of `member`: the position of the recruited NPC if that NPC is nearby,
// or else a position behind the leader.
Point get_companion_spawn_position(const StepContext& context, const Player& player,
                                   const std::string& member) {
  const Body& leader = context.get_body(player);
  const auto npc = find_by_name(context.content.entities, get_member_state(player, member).npc);
  const bool is_npc_nearby =
      npc && context.world.locations[*npc].map == leader.map &&
      is_within_range(context.get_entity_position(*npc), leader.position,
                      context.content.entities[*npc].range) &&
      context.get_collision_map(player).can_fit_body(context.get_entity_position(*npc));
  return is_npc_nearby ? context.get_entity_position(*npc)
                       : get_position_behind_leader(context, player);
}

void add_missing_companions(const StepContext& context, Player& player,
                            std::span<const std::string> active_members) {
  auto& companions = player.party_state.companions;
  for (const std::string& member : active_members) {
    if (member != player.party_state.leader &&
        std::ranges::count(companions, member, &Companion::member) == 0) {
      const Body body{.map = context.get_body(player).map,
                      .position = get_companion_spawn_position(context, player, member),
                      .owner = player.get_account_id(),
                      .identity_version = static_cast<std::uint32_t>(compute_stable_hash(member))};
      companions.push_back({member, add_body(context, body)});
    }
  }
}

// Makes `member` the leader. The player's body is teleported to the companion's position, and the
// companion's body is reassigned to the previous leader.
void swap_leader(const StepContext& context, Player& player, const std::string& member) {
  const auto it = std::ranges::find(player.party_state.companions, member, &Companion::member);
  HEARSAY_CHECK(it != player.party_state.companions.end());
  Companion& companion = *it;
  Body& player_body = context.get_body(player);
  Body& companion_body = context.world.bodies[companion.body];
  const Location destination{companion_body.map, companion_body.position};

  std::swap(companion.member, player.party_state.leader);
  ++player_body.identity_version;
  ++companion_body.identity_version;
  teleport_body(context, companion.body, {player_body.map, player_body.position});
  set_body_movement(context, companion.body, {player_body.movement.heading});
  teleport_player(context, player, destination);
}

void update_party_health_status(const StepContext& context, Player& player) {
  const auto update_member_status = [&](BodyId body, const std::string& member) {
    const int health = get_member_health(context.content, player, member);
    update_damage_percent(context, body, health,
                          compute_member_stats(context.content, player, member).health);
    if (health == 0) {
      context.world.downed_bodies.insert(body);
    } else {
      context.world.downed_bodies.erase(body);
    }
  };
  update_member_status(player.body, player.party_state.leader);
  for (const Companion& companion : player.party_state.companions) {
    update_member_status(companion.body, companion.member);
  }

  auto& revive_deadline = player.party_state.revive_deadline;
  const bool is_down = context.get_body(player).status.is_down();
  revive_deadline = is_down ? std::optional{revive_deadline.value_or(
                                  context.world.now + context.content.rules.revive_window)}
                            : std::nullopt;
}

}  // namespace

void sync_party_bodies(const StepContext& context, Player& player) {
  const std::vector<std::string> active_members = get_active_members(context.content, player);
  add_missing_companions(context, player, active_members);
  const std::string leader = select_effective_leader(context.content, player);
  if (leader != player.party_state.leader) {
    swap_leader(context, player, leader);
  }
  std::erase_if(player.party_state.companions, [&](const Companion& companion) {
    const bool has_left = std::ranges::count(active_members, companion.member) == 0;
    if (has_left) {
      remove_body(context, companion.body);
    }
    return has_left;
  });

  const bool was_down = player.is_down();
  update_party_health_status(context, player);
  if (player.is_down() && !was_down) {
    close_panel(context, player);
    close_conversation(context, player);
    stop_movement(context, player);
  }
  send_party_view(context, player);
  context.world.stale_prompts.insert(player.get_account_id());
}

void spawn_party(const StepContext& context, Player& player) {
  if (!player.character.party.empty()) {
    add_missing_companions(context, player, get_active_members(context.content, player));
    update_party_health_status(context, player);
  }
}

void send_party_view(const StepContext& context, const Player& player) {
  PartyView party;
  const auto add_member_view = [&](BodyId body, const std::string& member) {
    party.members.push_back({member, get_member_display_name(context.content, player, member),
                             get_member_entity_name(player, member), body,
                             get_member_state(player, member).level,
                             get_member_health(context.content, player, member),
                             compute_member_stats(context.content, player, member).health});
  };
  add_member_view(player.body, player.party_state.leader);
  for (const Companion& companion : player.party_state.companions) {
    add_member_view(companion.body, companion.member);
  }
  context.send_event(player, std::move(party));
}

void respawn_party_if_due(const StepContext& context, Player& player) {
  if (player.party_state.revive_deadline.value_or(Ticks::max()) > context.world.now) {
    return;
  }

  release_carried_object(context, player);
  teleport_player(context, player,
                  choose_spawn_location(context.content, player.character.character_state.random));
  teleport_companions_to_leader(context, player);
  std::ignore = run_transaction(context, player, [&](ScriptTransaction& transaction) {
    for (const std::string& member : get_active_members(context.content, player)) {
      change_health(transaction, member,
                    compute_member_stats(context.content, player, member).health);
    }
    return ScriptStatus{};
  });
}

std::string get_member_display_name(const Content& content, const Player& player,
                                    const std::string& member) {
  return member.empty() ? mark_untranslatable(player.character.name)
                        : content.members.at(member).display_name;
}

const std::string& get_member_for_body(const Player& player, BodyId body) {
  const auto it = std::ranges::find(player.party_state.companions, body, &Companion::body);
  return it == player.party_state.companions.end() ? player.party_state.leader : it->member;
}

void update_damage_percent(const StepContext& context, BodyId body, int health, int max_health) {
  HEARSAY_CHECK(max_health > 0);  // Health settings and levels are at least 1.
  const auto damage_percent =
      static_cast<std::uint8_t>(std::int64_t{max_health - health} * 100 / max_health);
  if (damage_percent != context.world.bodies[body].status.damage_percent) {
    get_mutable_body_status(context, body).damage_percent = damage_percent;
  }
}

}  // namespace hearsay::sim
