#include "client/sdl/platform/audio_player.h"

#include <cmath>
#include <cstdint>
#include <numbers>

#include <fmt/core.h>

namespace hearsay::sdl {
namespace {

constexpr int samples_per_second = 44'100;
constexpr int voice_channel = 0;
constexpr Time max_sound_delay = 2s;  // The download timeout for a cue's sound.

// Returns the stereo samples of a short tone that sweeps from `from_hertz` to `to_hertz`.
std::vector<std::int16_t> generate_chirp(double from_hertz, double to_hertz) {
  constexpr int sample_count = samples_per_second / 8;
  std::vector<std::int16_t> samples;
  double phase = 0;
  for (int index = 0; index < sample_count; ++index) {
    const double fraction = index / double{sample_count};
    phase += 2 * std::numbers::pi * std::lerp(from_hertz, to_hertz, fraction) / samples_per_second;
    samples.insert(samples.end(), 2,
                   static_cast<std::int16_t>(std::sin(phase) * 6000 * (1 - fraction)));
  }
  return samples;
}

}  // namespace

AudioPlayer::AudioPlayer(client::Profile& profile)
    : profile_{profile},
      is_device_open_{Mix_OpenAudioDevice(samples_per_second, AUDIO_S16SYS, 2, 1024, nullptr, 0) ==
                      0},
      default_samples_{generate_chirp(440, 880), generate_chirp(520, 220)} {
  for (std::size_t index = 0; is_device_open_ && index < default_sounds_.size(); ++index) {
    auto& samples = default_samples_[index];
    default_sounds_[index].reset(Mix_QuickLoad_RAW(reinterpret_cast<Uint8*>(samples.data()),
                                                   static_cast<Uint32>(samples.size() * 2)));
  }
  Mix_ReserveChannels(voice_channel + 1);
}

AudioPlayer::~AudioPlayer() {
  Mix_CloseAudio();
}

void AudioPlayer::handle_cue(const Cue& cue, Time now) {
  if (is_device_open_ && cue.sound) {
    pending_sounds_.push_back({*cue.sound, cue.text.starts_with("voice "), now + max_sound_delay});
    return;
  }
  for (std::size_t index = 0; is_device_open_ && index < default_sounds_.size(); ++index) {
    if (cue.text == fmt::format("sound {}", builtin_sounds[index])) {
      Mix_PlayChannel(-1, default_sounds_[index].get(), 0);
    }
  }
}

void AudioPlayer::play_theme_sound(const Theme& theme, std::string_view name, Time now) {
  if (const auto file = theme.files.find(fmt::format("sounds/{}", name));
      is_device_open_ && file != theme.files.end()) {
    pending_sounds_.push_back({file->second, false, now + 200ms});
  }
}

void AudioPlayer::update(Time now) {
  std::erase_if(pending_sounds_,
                [&](const PendingSound& sound) { return now > sound.deadline || try_play(sound); });
}

void AudioPlayer::play_action_sounds(std::span<const client::RenderBody> render_bodies,
                                     Time server_time, Time now) {
  constexpr Millimetres audible_range = 8 * metre;
  const Time start_time =
      std::max<Time>(std::exchange(last_server_time_, server_time), server_time - 200ms);
  for (const client::RenderBody& render_body : render_bodies) {
    const MapEntity* action_point = render_body.get_action_point();
    if (is_device_open_ && action_point != nullptr && action_point->sound &&
        render_body.animation_frame->last_sound_time > start_time &&
        is_within_range(render_body.pose.position, render_bodies.back().pose.position,
                        audible_range)) {
      pending_sounds_.push_back({*action_point->sound, false, now + 200ms});
    }
  }
}

void AudioPlayer::stop_voice() {
  std::erase_if(pending_sounds_, [](const PendingSound& sound) { return sound.is_voice; });
  voice_.reset();
}

// Voice clips are not cached in `sounds_`, because they are numerous and each is played once.
bool AudioPlayer::try_play(const PendingSound& sound) {
  Sound& chunk = sound.is_voice ? voice_ : sounds_[sound.file_hash];
  if (!chunk || sound.is_voice) {
    const auto file = profile_.load_cached_file(sound.file_hash);
    if (!file) {
      return false;
    }
    chunk.reset(
        Mix_LoadWAV_RW(SDL_RWFromConstMem(file->data(), static_cast<int>(file->size())), SDL_TRUE));
  }
  Mix_PlayChannel(sound.is_voice ? voice_channel : -1, chunk.get(), 0);
  return true;
}

}  // namespace hearsay::sdl
