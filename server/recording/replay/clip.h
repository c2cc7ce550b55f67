#pragma once

#include "server/recording/replay/playback.h"

namespace hearsay::recording {

// A range of ticks, measured from the start of a recording.
struct TickRange {
  Ticks from{};
  Ticks to = Ticks::max();
};

// Advances `playback` to `range.from`. Throws if the recording ends before that tick or if the
// playback is not exact.
void seek_to_range_start(Playback& playback, TickRange range);

// Returns `range` of `playback` as a standalone recording that embeds the world's files and omits
// chat. Throws as `seek_to_range_start` does.
Bytes extract_clip(Playback& playback, TickRange range);

}  // namespace hearsay::recording
