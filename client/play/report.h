#pragma once

// Formats the response to a play command.

#include <json/value.h>

#include "client/play/command_runner.h"

namespace hearsay::play {

// Returns `result` and the player's complete view as JSON, with the cues and chat received since
// the last report.
Json::Value build_report(client::Client& client, const Result& result);

// Serializes `value` as one line of JSON, with a trailing newline.
std::string to_json_line(const Json::Value& value);

// Formats `report` as human-readable text. Any field that is missing from `report` is omitted.
std::string format_report_text(const Json::Value& report);

}  // namespace hearsay::play
