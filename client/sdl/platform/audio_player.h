#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <SDL_mixer.h>

#include "client/core/profile.h"
#include "client/core/world_connection.h"
#include "client/sdl/platform/canvas.h"
#include "shared/messages/theme.h"
#include "shared/messages/updates.h"

namespace hearsay::sdl {

// Plays cue, animation and UI sounds. Does nothing if there is no audio device.
class AudioPlayer {
 public:
  explicit AudioPlayer(client::Profile& profile);
  AudioPlayer(const AudioPlayer&) = delete;
  AudioPlayer& operator=(const AudioPlayer&) = delete;
  ~AudioPlayer();

  void handle_cue(const Cue& cue, Time now);

  // Plays the pending sounds whose files have been downloaded, and discards those whose deadline
  // has passed. Call this once per frame.
  void update(Time now);

  // Plays the animation sounds of the bodies near the local player. The last element of
  // `render_bodies` must be the local player's body. Call this once per frame.
  void play_action_sounds(std::span<const client::RenderBody> render_bodies, Time server_time,
                          Time now);

  // Plays the UI sound `name`, such as "choose", if `theme` defines that sound.
  void play_theme_sound(const Theme& theme, std::string_view name, Time now);

  static void set_volume(int percent) { Mix_MasterVolume(percent * MIX_MAX_VOLUME / 100); }

  // Stops the current voice clip and discards any pending clip. Call this when a dialogue line
  // ends.
  void stop_voice();

 private:
  using Sound = UniqueHandle<Mix_Chunk, Mix_FreeChunk>;

  struct PendingSound {
    FileHash file_hash{};
    bool is_voice = false;
    Time deadline{};
  };

  // Plays `sound`, or returns false if its file has not been downloaded yet.
  bool try_play(const PendingSound& sound);

  client::Profile& profile_;
  bool is_device_open_;
  std::vector<PendingSound> pending_sounds_;
  Time last_server_time_{};  // The server time up to which animation sounds have been played.
  std::map<FileHash, Sound> sounds_;
  Sound voice_;
  std::array<std::vector<std::int16_t>, builtin_sounds.size()> default_samples_;
  std::array<Sound, builtin_sounds.size()> default_sounds_;
};

}  // namespace hearsay::sdl
