#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/recording/replay/playback.h"

namespace hearsay::recording {

struct RecordingMarker {
  Ticks tick{};  // The tick offset from the start of the recording.
  std::string player;
  std::string note;
};

// The information that can be read from a recording without simulating it.
struct RecordingSummary {
  Ticks duration{};
  std::vector<RecordingMarker> markers;
  std::vector<RecordingMarker>
      admin_commands;  // The operator's commands. Each entry's `player` is empty.
  // The tick at which each player first appears, by player name.
  SortedMap<std::string, Ticks> first_join_ticks;

  void add_batch(const Batch& batch);
};

// Reads the recording at `file` and returns its summary. Throws if the file is corrupt.
RecordingSummary summarize_recording(const std::filesystem::path& file);

struct ReplayResult {
  // True if digests were compared; false if transcripts were compared because the rules or content
  // differ.
  bool is_exact = false;
  RecordingSummary summary;  // The summary of the replayed batches only.
  bool is_truncated = false;
  std::optional<std::string> mismatch;

  Transcript transcript;  // The transcript that this replay produced.
};

// Replays the remaining records of `reader` against `content`. An exact replay stops shortly after
// the first difference. Source paths in a diff are prefixed with `world_directory`.
ReplayResult replay_recording(Reader& reader, const Content& content,
                              const PlaybackHooks& hooks = {},
                              const std::filesystem::path& world_directory = {});

}  // namespace hearsay::recording
