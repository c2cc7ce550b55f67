#pragma once

#include <optional>
#include <string>

#include "server/content/toml/table_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// The settings that can be validated only after the maps are loaded.
struct DeferredSettings {
  std::optional<std::string> start_map;
  SourceLocation start_map_source_location;
};

// Reads the world's name, language, cues and rules from `root` into `content`. Returns the settings
// that must be validated after the maps are loaded.
DeferredSettings read_settings(TableReader& root, Content& content);

}  // namespace hearsay::content
