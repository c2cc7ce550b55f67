#pragma once

#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// The maximum number of children of a routine node. More children are a load error.
inline constexpr std::size_t max_branches = 100;

// Reads the built-in routines and animations, and the [routine.NAME], [animation.NAME], [calendar]
// and [holiday.NAME] tables of `root`, into `content`.
void read_routines(TableReader& root, Content& content);

}  // namespace hearsay::content
