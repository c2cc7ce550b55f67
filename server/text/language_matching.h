#pragma once

#include <string_view>

#include "server/model/content.h"

namespace hearsay::text {

// Returns the translation that best matches the tag `language`. Returns null if the world's source
// language is the best match, or if nothing matches. Results are cached per thread.
const Translation* find_translation(const Content& content, std::string_view language);

}  // namespace hearsay::text
