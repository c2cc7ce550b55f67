#pragma once

#include "server/content/toml/toml_tables.h"
#include "server/model/content.h"

namespace hearsay::content {

// Returns the rename tables in `formerly_table`, in which each key is a current name and each value
// lists the previous names. Adds an error to `diagnostics` for an undefined current name, and for a
// previous name that is still in use.
RenameTables read_renames(const TomlTable& formerly_table, const Content& content,
                          Diagnostics& diagnostics);

// Returns the name of every variable that a script, a condition or a routine declares, reads or
// assigns.
std::set<std::string> collect_used_variables(const Content& content);

}  // namespace hearsay::content
