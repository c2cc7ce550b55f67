#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Starts a jump. Ignores `request` if the previous jump and its landing have not finished, if
// `player` is down or in a conversation, or if a prompt has been displayed for longer than
// `max_heading_lateness`, and so was visible when the request was sent.
void handle_jump(const StepContext& context, const Player& player, Jump request);

bool is_airborne(const StepContext& context, const Player& player, Ticks tick);

}  // namespace hearsay::sim
