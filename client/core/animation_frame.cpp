#include "client/core/animation_frame.h"

namespace hearsay::client {

AnimationFrame compute_animation_frame(const AnimationState& action, const Animation& animation,
                                       const MapEntity* action_point, Time now) {
  const bool is_looping = action.phase == AnimationState::Phase::looping;
  const Time duration = animation.duration;
  const Time elapsed = std::max<Time>(now - action.start_tick, {});
  const Time time_in_cycle =
      is_looping ? elapsed % duration : std::min(elapsed, duration - Time{1});
  const auto get_time_since = [&](std::optional<Ticks> event_offset) -> std::optional<Time> {
    if (!event_offset || elapsed < *event_offset) {
      return std::nullopt;
    }
    return is_looping ? (elapsed - *event_offset) % duration : elapsed - *event_offset;
  };

  const bool is_holding_prop = is_looping || (time_in_cycle >= animation.prop_tick) ==
                                                 (action.phase == AnimationState::Phase::entering);
  return {action_point,
          action.phase,
          animation.stances[time_in_cycle * std::ssize(animation.stances) / duration],
          action_point != nullptr && !action_point->properties.get_string("prop").empty() &&
              is_holding_prop,
          action.faces_nearby_players,
          get_time_since(animation.sound_tick).transform([&](Time age) {
            return action.start_tick + elapsed - age;
          }),
          get_time_since(animation.particles_tick)};
}

}  // namespace hearsay::client
