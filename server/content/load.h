#pragma once

#include <memory>

#include "server/content/files/world_files.h"
#include "server/model/content.h"

namespace hearsay::content {

struct LoadResult {
  std::shared_ptr<const Content> content;  // The compiled world, or null if loading failed.
  // All errors and warnings. File names are relative to the world's directory.
  std::vector<Diagnostic> diagnostics;
};

inline constexpr const char* out_of_memory_message =
    "loading needs more memory than this process's limit allows; raise the limit, or make the "
    "largest script, map or table smaller";

// Compiles and validates the world in `files`, and returns its content and diagnostics. A memory
// allocation failure is reported as a diagnostic.
LoadResult load_world(WorldFiles files);

// Loads and validates `files` without a world. References to external definitions are not checked.
LoadResult load_standalone_files(WorldFiles files);

// Returns `diagnostics` as text, each followed by its source excerpt. Each file name is prefixed
// with `directory`.
std::string format_diagnostics(std::span<const Diagnostic> diagnostics,
                               const std::filesystem::path& directory);

}  // namespace hearsay::content
