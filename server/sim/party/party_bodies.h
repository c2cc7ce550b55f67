#pragma once

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file derives the bodies of a party from its records.

// Adds and removes companion bodies, and updates the leader and the health status, to match the
// party records of `player`. Must be called after any change to those records.
void sync_party_bodies(const StepContext& context, Player& player);

// Creates a body for each active member, except the leader, that has none. Must be called when
// `player` joins, and after a reload.
void spawn_party(const StepContext& context, Player& player);

void send_party_view(const StepContext& context, const Player& player);

// Respawns the party of `player` at a spawn point with full health, if all members are down and
// `revive_deadline` has passed.
void respawn_party_if_due(const StepContext& context, Player& player);

std::string get_member_display_name(const Content& content, const Player& player,
                                    const std::string& member);

// Returns the name of the party member that owns `body`.
const std::string& get_member_for_body(const Player& player, BodyId body);

// Sets the damage percentage of `body`, which is the only health information that other players
// receive.
void update_damage_percent(const StepContext& context, BodyId body, int health, int max_health);

}  // namespace hearsay::sim
