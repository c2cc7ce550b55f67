#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/playtest/finding.h"

namespace hearsay::playtest {

// The result of one explorer's run.
struct Exploration {
  std::vector<Finding> findings;

  // The progress and the finding for each quest that this explorer did not finish, by quest name.
  SortedMap<std::string, std::pair<int, Finding>> unfinished_quests;

  std::size_t step_count = 0;
  // The lines that were displayed and the options that were chosen.
  std::set<LineId> reached_lines;
};

// Makes one player try the interactions in a new instance of `content`, until several consecutive
// rounds reach no new line or quest stage, or until the step limit. The run is deterministic for a
// given `seed`.
Exploration explore_world(const std::shared_ptr<const Content>& content, std::uint64_t seed);

}  // namespace hearsay::playtest
