#pragma once

// This file computes the interaction prompt. A `Press` identifies the interaction that the client
// displayed, and the server performs either that interaction or none.

#include <expected>
#include <span>
#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Recomputes the interaction that is available to `player`, and sends the prompt if the prompt has
// changed.
void refresh_prompt(const StepContext& context, Player& player);

// Returns the prompt that displays `interaction` and lists `secondary_targets`.
Prompt build_prompt(const StepContext& context, const Interaction& interaction,
                    std::span<const EntityId> secondary_targets = {});

// Marks as stale the prompts that a change at `change_location` may affect. Stale prompts are
// recomputed after the current input.
void invalidate_prompts_near(const StepContext& context, Location change_location);
// Refreshes the panel and the prompt of each player whose prompt is marked as stale.
void refresh_stale_prompts(const StepContext& context);

inline bool is_prompt_hidden(const Player& player) {
  return player.conversation || player.panel || player.is_down() || !player.banners.empty();
}

// Returns the interaction that `press` identifies, and discards all replaced interactions. Returns
// a rejection reason if the interaction has expired or is no longer available.
std::expected<Interaction, std::string> consume_interaction(const StepContext& context,
                                                            Player& player, const Press& press);

}  // namespace hearsay::sim
