#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/content/load.h"

namespace hearsay::content {

// The files of a new world, generated from maps that were made for another engine.
struct ImportResult {
  SortedMap<std::string, Bytes> files;
  // The import report, with one line for each conversion, disabled object, replaced image and
  // omitted map.
  std::vector<std::string> report_lines;
};

// Builds a world from `paths`, each of which is a map, a directory of maps or a Tiled .world file.
// `starter_files` contains the settings and the guide NPC's script. An invalid map is omitted and
// listed in `report_lines`. Throws if a map file cannot be read, if every map is omitted, or if no
// map has a walkable area.
ImportResult import_maps(std::span<const std::string> paths,
                         SortedMap<std::string, Bytes> starter_files);

}  // namespace hearsay::content
