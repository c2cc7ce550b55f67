#pragma once

#include <string>

#include <json/json.h>

#include "server/model/content.h"
#include "server/model/world.h"

namespace hearsay::runtime {

// Returns the response to `hearsay admin knows`: the events that the NPC `npc_name` has witnessed
// or received as gossip, each with its gossip route, and the public events.
Json::Value build_knowledge_report(const World& world, const Content& content,
                                   const std::string& npc_name);

}  // namespace hearsay::runtime
