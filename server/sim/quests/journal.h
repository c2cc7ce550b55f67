#pragma once

#include <string>
#include <vector>

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// This file builds the quest information that is displayed to a player.

// The handler of the panel that offers the quest `OpenPanel::subject`.
extern const PanelHandler quest_offer_panel_handler;
extern const PanelHandler journal_panel_handler;

// Rebuilds `player.open_quests` from the quest records. Must be called when `player` joins, and
// after a reload.
void index_open_quests(Player& player);

void send_quest_view(const StepContext& context, Player& player, const std::string& quest);
void send_all_quest_views(const StepContext& context, Player& player);

// Recomputes the quest markers of `player`, and sends the markers if they have changed.
// `quest_givers` lists the NPCs in range, in any order.
void refresh_quest_markers(const StepContext& context, Player& player,
                           std::vector<EntityId> quest_givers);

}  // namespace hearsay::sim
