#pragma once

#include <vector>

#include "server/content/maps/entity_reader.h"
#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// Reads the [member.NAME] tables of `root` into `content`.
void read_members(TableReader& root, Content& content);

// Appends a proxy entity for each party member to `entities`, unless `content` has no maps. A
// conversation with a member uses the proxy if the member was not recruited from an NPC.
void add_member_proxies(std::vector<LocatedEntity>& entities, const Content& content);

}  // namespace hearsay::content
