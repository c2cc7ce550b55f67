#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/content/files/asset_loader.h"
#include "server/content/toml/table_reader.h"
#include "shared/messages/theme.h"

namespace hearsay::content {

struct ThemeSettings {
  Theme theme;
  std::vector<std::string> indoor_maps;  // The names of the maps that have no night or weather.
  SourceLocation indoors_source_location;
};

// Reads the [theme] table of `root`, and loads the referenced files through `assets`. Returns the
// default settings if the table is absent.
ThemeSettings read_theme(TableReader& root, AssetLoader& assets);

}  // namespace hearsay::content
