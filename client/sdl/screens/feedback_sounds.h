#pragma once

#include <cstdint>

#include "client/core/world_connection.h"
#include "client/sdl/input/bindings.h"
#include "client/sdl/platform/audio_player.h"

namespace hearsay::sdl {

// Plays the theme's sounds for menu navigation and for changes in the player's state.
class FeedbackSounds {
 public:
  explicit FeedbackSounds(AudioPlayer& audio_player) : audio_player_{audio_player} {}

  // Plays the list navigation sound that `theme` defines for `control`, if any.
  void play_list_sound(Control control, const Theme& theme, Time now);
  // Plays one sound for each event since the previous call: an item gain (`has_gained_item`), a
  // loss of health, or a new banner.
  void update(const client::WorldConnection& connection, bool has_gained_item, Time now);

 private:
  AudioPlayer& audio_player_;
  std::uint32_t last_banner_number_ = 0;
  int last_health_ = 0;
};

}  // namespace hearsay::sdl
