#pragma once

#include <optional>
#include <string_view>

#include <json/json.h>

#include "server/diagnostics/diagnostics.h"

namespace hearsay::script {

// Parses `text` as JSON, with comments allowed. `text` is the text of `source`, or a copy that
// preserves every offset. Reports a syntax error to `diagnostics`, and then returns `std::nullopt`.
std::optional<Json::Value> parse_json(const SourceFile& source, std::string_view text,
                                      Diagnostics& diagnostics);

}  // namespace hearsay::script
