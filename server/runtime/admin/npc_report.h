#pragma once

#include <string>

#include <json/value.h>

#include "server/model/content.h"
#include "server/model/world.h"

namespace hearsay::runtime {

// Returns the response to `hearsay admin npc` for the NPC called `name`. Its "result" member holds
// the same data as text. An unknown `name` gives an "error" member instead.
Json::Value build_npc_report(const World& world, const Content& content, const std::string& name);

}  // namespace hearsay::runtime
