#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/content/files/world_files.h"

namespace hearsay::content {

// Returns the names of the .yarnproject files in `files`.
std::vector<std::string> list_yarn_projects(const WorldFiles& files);

// Returns the names of the .yarn files in `files` that at least one of `projects` includes and does
// not exclude. Returns every .yarn file if `projects` is empty. An invalid project is reported in
// `diagnostics`.
std::vector<std::string> select_yarn_files(WorldFiles& files, std::span<const std::string> projects,
                                           Diagnostics& diagnostics);

}  // namespace hearsay::content
