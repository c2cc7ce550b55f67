#pragma once

#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// The maximum number of stages in a quest. More stages are a load error.
inline constexpr std::size_t max_stages = 100;
// The maximum number of objectives in a stage. More objectives are a load error.
inline constexpr std::size_t max_objectives = 32;

// Reads the [quest.NAME] tables of `root` into `content`.
void read_quests(TableReader& root, Content& content);

}  // namespace hearsay::content
