#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/diagnostics/diagnostics.h"
#include "server/model/content.h"
#include "server/recording/transcript/transcript.h"

namespace hearsay::playtest {

struct ScriptResult {
  // The error message, with its file and line. Empty if the script passed.
  std::string failure;
  recording::Transcript transcript;
};

// Runs the .play `script` in a new instance of `content`, and stops at the first line that fails.
ScriptResult run_play_script(const SourceFile& script, std::shared_ptr<const Content> content);

// Formats `command` as a script line for `player`, or for the world if `player` is empty. An
// ambiguous player name is quoted.
std::string format_script_line(std::string_view player, std::string_view command);

}  // namespace hearsay::playtest
