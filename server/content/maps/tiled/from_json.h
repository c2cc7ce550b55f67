#pragma once

#include <pugixml.hpp>

#include "server/diagnostics/diagnostics.h"

namespace hearsay::content::tiled {

// The name of the attribute that holds the byte offset of an element's value in the JSON file.
inline constexpr const char* offset_attribute = "@";

// Converts the JSON in `source` to TMX elements in `tree`. Tiled's two formats are equivalent, so
// the loader reads only TMX. `default_root` names the root element if the file has no "type".
// Returns false if `source` is not valid JSON.
bool read_json_as_tmx(const SourceFile& source, const char* default_root, pugi::xml_document& tree,
                      Diagnostics& diagnostics);

}  // namespace hearsay::content::tiled
