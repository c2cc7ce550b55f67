#include "server/sim/party/party.h"

#include <algorithm>
#include <tuple>

#include "server/sim/chat/chat.h"
#include "server/sim/events/record_event.h"
#include "server/sim/interaction/banners.h"
#include "server/sim/party/party_bodies.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

PartyMemberState& get_mutable_member_state(ScriptTransaction& transaction,
                                           const std::string& member) {
  transaction.defer_effect(
      [&transaction] { sync_party_bodies(transaction.context, transaction.player); });
  return transaction.get_mutable_row(&Character::party, member);
}

}  // namespace

const PartyMemberState& get_member_state(const Player& player, std::string_view member) {
  static const PartyMemberState default_state;
  const auto it = player.character.party.find(member);
  return it == player.character.party.end() ? default_state : it->second;
}

CombatStats compute_member_stats(const Content& content, const Player& player,
                                 const std::string& member) {
  const auto [health, attack] =
      member.empty() ? content.rules.player_stats : content.members.at(member).stats;
  const int scale_in_quarters = 3 + get_member_state(player, member).level;
  return {health * scale_in_quarters / 4, attack * scale_in_quarters / 4};
}

int get_member_health(const Content& content, const Player& player, const std::string& member) {
  return std::max(compute_member_stats(content, player, member).health -
                      get_member_state(player, member).damage,
                  0);
}

// A member that was removed from the content is skipped. Its record is retained, in case a later
// content edit restores the member.
std::vector<std::string> get_active_members(const Content& content, const Player& player) {
  std::vector<std::string> members{""};
  for (const auto& [member, member_state] : player.character.party) {
    if (!member_state.is_dismissed && !member.empty() && content.members.contains(member)) {
      members.push_back(member);
    }
  }
  return members;
}

int get_party_level(const Content& content, const Player& player) {
  int level = 1;
  for (const std::string& member : get_active_members(content, player)) {
    level = std::max(level, get_member_state(player, member).level);
  }
  return level;
}

std::optional<std::string> find_most_damaged_member(const Content& content, const Player& player) {
  std::optional<std::string> most_damaged_member;
  for (int max_damage = 0; const std::string& member : get_active_members(content, player)) {
    if (const int damage = get_member_state(player, member).damage;
        damage > max_damage && get_member_health(content, player, member) > 0) {
      max_damage = damage;
      most_damaged_member = member;
    }
  }
  return most_damaged_member;
}

std::string select_effective_leader(const Content& content, const Player& player) {
  const std::vector<std::string> members = get_active_members(content, player);
  return std::ranges::max(members, {}, [&](const std::string& member) {
    const bool is_standing = get_member_health(content, player, member) > 0;
    return std::tuple{is_standing, is_standing && get_member_state(player, member).is_leader,
                      member == player.party_state.leader};
  });
}

bool is_npc_recruited(const Player& player, const EntityDefinition& npc) {
  const auto is_recruited_from_npc = [&](const std::string& member) {
    return get_member_state(player, member).npc == npc.name;
  };
  return !player.party_state.companions.empty() &&
         (is_recruited_from_npc(player.party_state.leader) ||
          std::ranges::any_of(player.party_state.companions, is_recruited_from_npc,
                              &Companion::member));
}

std::string get_member_entity_name(const Player& player, const std::string& member) {
  const std::string& npc = get_member_state(player, member).npc;
  return npc.empty() && !member.empty() ? make_placeholder_entity_name(member) : npc;
}

const Companion* find_companion_by_entity(const Player& player, std::string_view entity_name) {
  const auto& companions = player.party_state.companions;
  const auto it = std::ranges::find(companions, entity_name, [&](const Companion& companion) {
    return get_member_entity_name(player, companion.member);
  });
  return it == companions.end() ? nullptr : &*it;
}

void recruit_member(ScriptTransaction& transaction, const std::string& member,
                    const EntityDefinition* recruiter) {
  const Content& content = transaction.context.content;
  const std::vector<std::string> active_members = get_active_members(content, transaction.player);
  if (std::ranges::count(active_members, member) > 0) {
    return;
  }
  if (std::ssize(active_members) > content.rules.max_companions) {
    transaction.defer_effect([&transaction] {
      show_banner(transaction.context, transaction.player, phrase::party_is_full);
    });
    return;
  }

  const bool is_npc = recruiter != nullptr && recruiter->body;
  const bool joins_at_party_level =
      !is_npc || recruiter->properties.get_flag("joins_at_party_level");
  const int level =
      std::max(content.members.at(member).level,
               joins_at_party_level ? get_party_level(content, transaction.player) : 1);
  const bool replaces_npc = is_npc && recruiter->properties.get_flag("leaves_when_recruited") &&
                            !is_npc_recruited(transaction.player, *recruiter);

  if (is_npc) {
    record_event(transaction, {.type = built_in_event::recruited, .npc = recruiter->name});
  }

  PartyMemberState& member_state = get_mutable_member_state(transaction, member);
  member_state = {.level = std::max(member_state.level, level),
                  .experience = member_state.experience,
                  .damage = member_state.damage,
                  .npc = replaces_npc ? recruiter->name : ""};
}

void dismiss_member(ScriptTransaction& transaction, const std::string& member) {
  if (!member.empty() && transaction.player.character.party.contains(member)) {
    PartyMemberState& member_state = get_mutable_member_state(transaction, member);
    member_state.is_dismissed = true;
    member_state.is_leader = false;
    member_state.npc.clear();
  }
}

void set_leader(ScriptTransaction& transaction, const std::string& member) {
  for (const std::string& other_member :
       get_active_members(transaction.context.content, transaction.player)) {
    get_mutable_member_state(transaction, other_member).is_leader = other_member == member;
  }
}

void give_experience(ScriptTransaction& transaction, int experience) {
  const Content& content = transaction.context.content;
  std::vector<std::string> level_up_messages;
  for (const std::string& member : experience > 0 ? get_active_members(content, transaction.player)
                                                  : std::vector<std::string>{}) {
    PartyMemberState& member_state = get_mutable_member_state(transaction, member);
    const int old_level = member_state.level;
    member_state.experience += experience;
    while (member_state.level < max_level &&
           member_state.experience >= member_state.level * content.rules.experience_per_level) {
      member_state.experience -= member_state.level++ * content.rules.experience_per_level;
    }
    member_state.experience = member_state.level == max_level ? 0 : member_state.experience;
    if (member_state.level > old_level) {
      level_up_messages.push_back(format_phrase(
          phrase::level_up, {get_member_display_name(content, transaction.player, member),
                             std::to_string(member_state.level)}));
    }
  }
  if (!level_up_messages.empty()) {
    transaction.defer_effect([&transaction, text = join_phrases(level_up_messages, "\n")] {
      show_banner(transaction.context, transaction.player, text);
    });
  }
}

void change_health(ScriptTransaction& transaction, const std::string& member, int delta) {
  const int max_health =
      compute_member_stats(transaction.context.content, transaction.player, member).health;
  PartyMemberState& member_state = get_mutable_member_state(transaction, member);
  member_state.damage =
      std::clamp(std::min(member_state.damage, max_health) - delta, 0, max_health);
}

void damage_member(const StepContext& context, Player& player, const std::string& member,
                   int damage) {
  std::ignore = run_transaction(context, player, [&](ScriptTransaction& transaction) {
    change_health(transaction, member, -damage);
    return ScriptStatus{};
  });
}

}  // namespace hearsay::sim
