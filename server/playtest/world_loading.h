#pragma once

// These functions load a world for a command-line tool, and print its diagnostics.

#include <filesystem>
#include <memory>

#include "server/content/load.h"

namespace hearsay::playtest {

// Prints the diagnostics of `load_result` to standard error, with paths under `directory`, and
// returns its content. Throws if any diagnostic is an error.
std::shared_ptr<const Content> require_content(const content::LoadResult& load_result,
                                               const std::filesystem::path& directory);

// Loads the world in `directory`, and prints its diagnostics. Throws if any is an error.
std::shared_ptr<const Content> load_world_or_throw(const std::filesystem::path& directory);

// Loads a world from `files`, and prints its errors but not its warnings. Throws if there is an
// error.
std::shared_ptr<const Content> load_world_quietly(content::WorldFiles files,
                                                  const std::filesystem::path& directory);

}  // namespace hearsay::playtest
