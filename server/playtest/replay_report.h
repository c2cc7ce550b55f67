#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/recording/replay/replay.h"

namespace hearsay::playtest {

// A recording, with the content and hooks required for playback.
struct LoadedRecording {
  // Opens the recording `file`. If `world` is null, the content is loaded from the recording.
  LoadedRecording(const std::filesystem::path& file, std::shared_ptr<const Content> world);

  recording::Reader reader;
  std::shared_ptr<const Content> content;
  recording::PlaybackHooks hooks;
};

inline constexpr const char* truncated_recording_message =
    "The recording was cut short or is still being written, so it was played to its last whole "
    "record.\n";

// Returns a human-readable report of the comparison mode and the outcome of `replay`.
std::string format_replay_report(const recording::ReplayResult& replay);

}  // namespace hearsay::playtest
