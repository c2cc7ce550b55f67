#pragma once

// Merges a world's TOML files into one tree, so that any table may be defined in any file.

#include <map>
#include <string>
#include <vector>

#include "server/content/toml/fields_reader.h"

namespace hearsay::content {

struct TomlTable {
  SourceLocation position;
  std::vector<Field> fields;
  std::map<std::string, TomlTable, std::less<>> tables;
  std::map<std::string, std::vector<TomlTable>, std::less<>>
      lists;  // The arrays of tables. Each also appears in `fields`, with no values.
};

// Parses `source` and merges its tables into `root`. Adds an error to `diagnostics` for invalid
// TOML, and for each key that another file has already set.
void merge_toml(const SourceFile& source, TomlTable& root, Diagnostics& diagnostics);

}  // namespace hearsay::content
