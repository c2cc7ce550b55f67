#pragma once

#include <span>
#include <string>

#include "db/records/persistent_state.h"
#include "server/script/program/markup.h"

namespace hearsay::text {

// Returns `pattern` with its placeholders replaced by `values`. `language` is the language of
// `pattern`, and determines the plural form of a number.
std::string format_pattern(const script::Pattern& pattern, std::span<const Value> values,
                           const std::string& language);

}  // namespace hearsay::text
