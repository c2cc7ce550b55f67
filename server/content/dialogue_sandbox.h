#pragma once

#include "server/model/content.h"

namespace hearsay::content {

// Returns `content` with its maps replaced by one empty map. The only interactive entity is
// `partner_name`, which runs `script`, and which is created without a display name if it does not
// exist. Scripts, items and entity names are preserved.
Content create_dialogue_sandbox(Content content, const std::string& partner_name,
                                const std::string& script);

}  // namespace hearsay::content
