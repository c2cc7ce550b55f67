#pragma once

#include <functional>
#include <vector>

#include "server/model/content.h"
#include "server/script/analysis/lints.h"

namespace hearsay::content {

// Returns every expression of `content` that is outside a script: the conditions of entities,
// routines and quests, and the actions of routines. `get_entity_location` supplies the source
// location of an entity, which `content` does not store.
std::vector<script::ExternalCondition> collect_external_expressions(
    const Content& content, const std::function<SourceLocation(EntityId)>& get_entity_location);

}  // namespace hearsay::content
