#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/ids.h"
#include "shared/core/reflection.h"
#include "shared/core/units.h"

namespace hearsay {

enum class Stance : std::uint8_t { stand, sit, lie, crouch, raise, strike };
inline constexpr std::array<std::string_view, 6> stance_names{"stand",  "sit",   "lie",
                                                              "crouch", "raise", "strike"};

// The id of an animation, which is assigned in name order when a world is loaded.
enum class AnimationId : std::uint16_t {};

struct Animation {
  std::string name;
  Ticks duration{10};
  // The stance sequence, never empty. Each stance lasts an equal fraction of `duration`.
  std::vector<Stance> stances;
  // The tick at which the prop appears in the `entering` phase, or disappears in the `leaving`
  // phase.
  Ticks prop_tick{};
  std::optional<Ticks> sound_tick;
  std::optional<Ticks> particles_tick;
  HEARSAY_NAMED_FIELDS((name, "name"), (duration, "length"), (stances, "stances"),
                       (prop_tick, "prop_at"), (sound_tick, "sound_at"),
                       (particles_tick, "particles_at"))
};

// The animation that a stationary NPC is playing. A client computes each frame from this state
// alone, so a client that joins midway shows the same frame as the others.
struct AnimationState {
  enum class Phase : std::uint8_t { entering, looping, leaving, once };
  Phase phase = Phase::once;
  AnimationId animation{};
  Ticks start_tick{};
  std::optional<EntityId> action_point;
  bool faces_nearby_players = true;  // If true, the NPC turns towards nearby players.
  HEARSAY_NAMED_FIELDS((phase, "phase"), (animation, "animation"), (start_tick, "since"),
                       (action_point, "point"), (faces_nearby_players, "looks_up"))
};

}  // namespace hearsay
