#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "shared/core/ids.h"

namespace hearsay::playtest {

// Runs the Yarn file `script` against the test plan `plan`, and returns the error messages, or an
// empty string on success. Adds the displayed lines and the chosen options to `reached_lines`.
std::string run_test_plan(const std::filesystem::path& plan, const std::filesystem::path& script,
                          std::set<LineId>& reached_lines);

}  // namespace hearsay::playtest
