#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Adds a player for `character` at its saved position, and resumes its saved conversation step.
void add_player(const StepContext& context, Character character);

// Saves `player` and removes them from the world.
void remove_player(const StepContext& context, Player& player);

// Returns a body at the saved position of `character`. Uses a spawn point if the saved map no
// longer exists or the position is now inside a wall.
Body create_player_body(const Content& content, Character& character);

// Returns a random spawn point of the start map.
Location choose_spawn_location(const Content& content, Random& rng);

// Sends `player` their location, the weather, and their entity states, party, quests and items. The
// client then clears its UI.
void send_map_entry(const StepContext& context, Player& player);

void send_weather(const StepContext& context, const Player& player);

// Resumes the saved conversation of `player`, if any, and refreshes the prompt.
void restore_player_ui(const StepContext& context, Player& player);

// Returns the events that reproduce the complete UI of `account`, for a new spectator of that
// player. `world` is a copy, so the simulation is unaffected.
Output capture_player_ui(World world, const Content& content, AccountId account);

}  // namespace hearsay::sim
