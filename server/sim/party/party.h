#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// This file manages the party records, from which the party's bodies are derived. A member is
// identified by its name in the content tables, and the player's own character by an empty name.

// Returns the record of `member`, or a default record if `member` has none.
const PartyMemberState& get_member_state(const Player& player, std::string_view member);
// Returns the maximum health and the attack of `member`, scaled by its level.
CombatStats compute_member_stats(const Content& content, const Player& player,
                                 const std::string& member);
int get_member_health(const Content& content, const Player& player, const std::string& member);

// Returns the player's own character, followed by the members that are currently in the party.
std::vector<std::string> get_active_members(const Content& content, const Player& player);
// Returns the highest level among the active members.
int get_party_level(const Content& content, const Player& player);

// Returns the member with the most damage among those that are not down, or nullopt if none is
// damaged.
std::optional<std::string> find_most_damaged_member(const Content& content, const Player& player);

// Returns the selected leader or, if that member is down, another member that is not down.
std::string select_effective_leader(const Content& content, const Player& player);

// Returns whether `player` has recruited `npc`, so that a party member replaces `npc` for that
// player.
bool is_npc_recruited(const Player& player, const EntityDefinition& npc);

// Returns the entity name that identifies `member` in prompts.
std::string get_member_entity_name(const Player& player, const std::string& member);
// Returns the companion that `entity_name` identifies in prompts, or null if there is none.
const Companion* find_companion_by_entity(const Player& player, std::string_view entity_name);

// Each of these functions modifies the party records, and defers `sync_party_bodies` until
// `transaction` commits.
void recruit_member(ScriptTransaction& transaction, const std::string& member,
                    const EntityDefinition* recruiter);
void dismiss_member(ScriptTransaction& transaction, const std::string& member);
void set_leader(ScriptTransaction& transaction, const std::string& member);
void give_experience(ScriptTransaction& transaction, int experience);
void change_health(ScriptTransaction& transaction, const std::string& member, int delta);

// Applies `damage` to `member` in a new transaction. Must not be called inside a transaction.
void damage_member(const StepContext& context, Player& player, const std::string& member,
                   int damage);

}  // namespace hearsay::sim
