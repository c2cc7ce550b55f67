#pragma once

#include <string>

#include "server/recording/replay/clip.h"
#include "server/recording/transcript/transcript.h"

namespace hearsay::playtest {

struct GeneratedScript {
  std::string text;
  recording::Transcript recorded_transcript;  // The recording's transcript for the same tick range.
};

// Converts `tick_range` of `playback` to a .play script. The script contains the players'
// interactions and choices, but not each movement or attack.
GeneratedScript write_script(recording::Playback& playback, recording::TickRange tick_range);

}  // namespace hearsay::playtest
