#pragma once

// These functions locate the worlds that are named on the command line.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "server/playtest/world_loading.h"

namespace hearsay::app {

// Returns the installation prefix, which contains `bin` and `share`.
std::filesystem::path get_install_prefix();

// Returns the directory of the world `name` that is installed with the program.
std::filesystem::path get_bundled_world_path(const std::string& name);

// Returns `requested_path`, or the sample town's directory if `requested_path` is empty. Throws if
// the result is not a directory.
std::filesystem::path resolve_world_directory(const std::string& requested_path);

// Returns `requested_path` or, if it is empty, the default data directory for `world`, under the
// user's data directory.
std::filesystem::path resolve_data_directory(const std::string& requested_path,
                                             const std::string& world);

// The location of a file within a world.
struct WorldFileLocation {
  // A relative path if the file's path was relative.
  std::filesystem::path world_directory;
  std::string name;  // The file's path, relative to `world_directory`.
};

// Returns the location of `file` in the nearest ancestor directory that has a world.toml, or
// nullopt if there is none. If `subdirectory` is given, `file` must be under that child of the
// world's directory.
std::optional<WorldFileLocation> find_enclosing_world(const std::filesystem::path& file,
                                                      std::string_view subdirectory = {});

}  // namespace hearsay::app
