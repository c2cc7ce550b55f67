#pragma once

#include <string>
#include <string_view>

#include "db/records/persistent_state.h"

namespace hearsay::script {

// Returns `pattern` with each {0}, {0,WIDTH} or {0:STYLE} replaced by `value`, like .NET's
// String.Format with English separators. Throws `ScriptError` if a style is unsupported, or if the
// result exceeds `max_text_bytes`.
std::string format_composite(std::string_view pattern, const Value& value);

}  // namespace hearsay::script
