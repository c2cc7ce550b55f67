#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/recording/transcript/transcript.h"

namespace hearsay::recording {

// Formats transcripts as text and compares them.

// Formats the non-empty lines of `transcript`, grouped by player and sorted by player name, because
// the relative timing of players is not part of a transcript.
std::string to_text(const Transcript& transcript);

struct ExpectedTranscript {
  std::string_view text;  // The text in the format of `to_text`.
  // The path of the file that `text` was read from, or empty if there is none.
  std::string file;
};

// Returns nullopt if `actual` matches `expected`. Otherwise returns a short diff in which each hunk
// is headed by the source file and line that produced it, if known. Source paths are prefixed with
// `world_directory`.
std::optional<std::string> diff_transcripts(const ExpectedTranscript& expected,
                                            const Transcript& actual, const Content& content,
                                            const std::filesystem::path& world_directory = {});

}  // namespace hearsay::recording
