#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/content/files/world_files.h"

namespace hearsay::content::tiled {

// Returns whether the map `name` is a Tiled automapping rule map, that is, whether it has both
// input and output layers.
bool is_rule_map(const std::string& name, WorldFiles& files);

// Returns the paths of the maps in `path`, excluding automapping rule maps. `path` is a map, a
// directory that is searched recursively, or a Tiled .world file. Throws if no map is found.
std::vector<std::filesystem::path> find_maps(const std::filesystem::path& path);

}  // namespace hearsay::content::tiled
