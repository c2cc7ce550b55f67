#include "server/app/worlds.h"

#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include "shared/core/files.h"

namespace hearsay::app {

namespace fs = std::filesystem;

// The prefix is derived from the path of the module that contains this function: the executable or,
// for a game's own server, a shared library that may be one directory deeper.
fs::path get_install_prefix() {
  Dl_info symbol{};
  link_map* module = nullptr;
  dladdr1(reinterpret_cast<void*>(&get_install_prefix), &symbol, reinterpret_cast<void**>(&module),
          RTLD_DL_LINKMAP);
  const fs::path file = fs::canonical(*module->l_name != '\0' ? module->l_name : "/proc/self/exe");

  const fs::path default_prefix = file.parent_path().parent_path();
  return fs::exists(default_prefix / "share/hearsay") ? default_prefix
                                                      : default_prefix.parent_path();
}

fs::path get_bundled_world_path(const std::string& name) {
  return get_install_prefix() / "share/hearsay/worlds" / name;
}

fs::path resolve_world_directory(const std::string& requested_path) {
  const fs::path directory =
      requested_path.empty() ? get_bundled_world_path("town") : fs::path{requested_path};
  if (!fs::is_directory(directory)) {
    throw std::runtime_error{
        fmt::format("there is no directory {}; specify a directory that contains world.toml",
                    directory.string())};
  }
  return directory;
}

fs::path resolve_data_directory(const std::string& requested_path, const std::string& world) {
  if (!requested_path.empty()) {
    return requested_path;
  }
  if (world.empty()) {
    return get_user_data_directory() / "worlds/sample-town";
  }

  // The path's hash is appended, because two worlds can have the same directory name.
  const fs::path directory = fs::canonical(resolve_world_directory(world));
  return get_user_data_directory() / "worlds" /
         fmt::format("{}-{:08x}", directory.filename().string(),
                     compute_stable_hash(directory.string()) >> 32);
}

std::optional<WorldFileLocation> find_enclosing_world(const fs::path& file,
                                                      std::string_view subdirectory) {
  const fs::path absolute_path = fs::absolute(file).lexically_normal();
  for (fs::path ancestor = absolute_path.parent_path(); ancestor.has_relative_path();
       ancestor = ancestor.parent_path()) {
    const fs::path directory = subdirectory.empty() ? ancestor : ancestor.parent_path();
    if (std::error_code ignored_error;
        (subdirectory.empty() || ancestor.filename() == subdirectory) &&
        fs::exists(directory / "world.toml", ignored_error)) {
      return WorldFileLocation{
          file.is_absolute() ? directory : directory.lexically_proximate(fs::current_path()),
          absolute_path.lexically_relative(directory).generic_string()};
    }
  }
  return std::nullopt;
}

}  // namespace hearsay::app
