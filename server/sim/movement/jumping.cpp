#include "server/sim/movement/jumping.h"

#include <algorithm>

#include "server/sim/movement/bodies.h"

namespace hearsay::sim {

void handle_jump(const StepContext& context, const Player& player, Jump request) {
  const Ticks now = context.world.now;
  const Ticks tick = std::clamp(request.tick, std::max(now - max_heading_lateness, Ticks{}),
                                now + max_heading_lead);
  const auto last_jump_tick = context.get_body(player).status.jump_tick;

  const bool has_landed =
      !last_jump_tick ||
      tick >= *last_jump_tick + context.content.rules.jump_duration + landing_duration;
  const bool has_seen_prompt = player.prompt.displayed_interaction &&
                               now - player.prompt.display_start_tick > max_heading_lateness;
  if (has_landed && !has_seen_prompt && !player.conversation && !player.is_down()) {
    get_mutable_body_status(context, player.body).jump_tick = tick;
  }
}

bool is_airborne(const StepContext& context, const Player& player, Ticks tick) {
  const auto jump_tick = context.get_body(player).status.jump_tick;
  return jump_tick && tick >= *jump_tick &&
         tick <= *jump_tick + context.content.rules.jump_duration;
}

}  // namespace hearsay::sim
