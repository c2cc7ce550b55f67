#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// The size limit of the banner stack. On overflow, the oldest banner is evicted.
inline constexpr std::size_t max_banners = 8;

// Displays a banner with `text` on top of any active banners.
void show_banner(const StepContext& context, Player& player, std::string text);

// Removes the banner `banner_number`. Does nothing if that banner is not active.
void dismiss_banner(const StepContext& context, Player& player, std::uint32_t banner_number);

void dismiss_expired_banner(const StepContext& context, Player& player);

}  // namespace hearsay::sim
