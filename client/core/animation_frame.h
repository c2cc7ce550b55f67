#pragma once

#include <optional>

#include "shared/messages/client_map.h"

namespace hearsay::client {

// The state of an NPC's animation at one instant.
struct AnimationFrame {
  // The action point at which the animation plays, or null if there is none.
  const MapEntity* action_point = nullptr;
  AnimationState::Phase phase = AnimationState::Phase::once;
  Stance stance = Stance::stand;
  bool has_prop = false;
  bool faces_nearby_player = false;
  std::optional<Time> last_sound_time;  // The server time of the last sound playback.
  std::optional<Time> particles_age;    // The time since particles were last emitted.
  HEARSAY_NAMED_FIELDS((action_point, "point"), (phase, "phase"), (stance, "stance"),
                       (has_prop, "has_prop"), (faces_nearby_player, "looks_up"),
                       (last_sound_time, "sounded_at"), (particles_age, "particles_age"))
};

// Samples `animation` at the server time `now`, using the phase and start time in `action`.
// `action_point` may be null.
AnimationFrame compute_animation_frame(const AnimationState& action, const Animation& animation,
                                       const MapEntity* action_point, Time now);

}  // namespace hearsay::client
