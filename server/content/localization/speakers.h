#pragma once

#include <map>
#include <string>

#include "server/model/content.h"

namespace hearsay::content {

// Returns, for each script node, the comma-separated display names of the entities that run the
// node. These entities are the speakers of lines that have no explicit speaker. A node that no
// entity runs has no entry.
std::map<script::NodeId, std::string> find_default_speakers(const Content& content);

}  // namespace hearsay::content
