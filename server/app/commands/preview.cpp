#include <ranges>
#include <system_error>

#include <fmt/format.h>

#include "client/core/profile.h"
#include "protocol/crypto/crypto.h"
#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/runtime/child_process.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::app {
namespace {

namespace fs = std::filesystem;

// Creates a private temporary directory, and deletes it recursively on destruction.
class TemporaryProfileDirectory {
 public:
  TemporaryProfileDirectory() { create_private_directory(path_); }
  TemporaryProfileDirectory(const TemporaryProfileDirectory&) = delete;
  TemporaryProfileDirectory& operator=(const TemporaryProfileDirectory&) = delete;
  ~TemporaryProfileDirectory() {
    std::error_code ignored_error;
    fs::remove_all(path_, ignored_error);
  }

  [[nodiscard]] const fs::path& get_path() const { return path_; }

 private:
  fs::path path_ =
      fs::temp_directory_path() / ("hearsay-" + to_hex(protocol::generate_secret_key()));
};

// Runs hearsay-client with `arguments`. Returns 0 if it succeeds, and otherwise 1.
int run_client(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), get_install_prefix() / "bin/hearsay-client");
  try {
    return runtime::wait_for_child(runtime::spawn_child(arguments)).exit_code == 0 ? 0 : 1;
  } catch (const std::system_error&) {
    fmt::print(stderr, "hearsay: cannot run {}; install the client, which renders previews\n",
               arguments[0]);
    return 1;
  }
}

}  // namespace

// Renders a map to `options.image_path` by running the client. The map is passed through the
// download cache of a temporary profile.
int run_preview_command(const PreviewOptions& options) {
  const fs::path world_directory = resolve_world_directory(options.world);
  const auto world = playtest::load_world_quietly(
      content::WorldFiles::create_from_directory(world_directory), world_directory);
  const auto map =
      options.map_name.empty() ? world->start_map : find_by_name(world->maps, options.map_name);
  if (!map) {
    throw std::runtime_error{fmt::format(
        "there is no map {}{}", quote_string(options.map_name),
        format_suggestion(options.map_name, std::views::transform(world->maps, &Map::name)))};
  }

  const TemporaryProfileDirectory temporary_directory;
  const fs::path& profile_directory = temporary_directory.get_path();
  client::Profile profile{profile_directory};
  for (const auto& [hash, bytes] : world->downloads) {
    profile.cache_file(hash, bytes);
  }

  const std::string hash = to_hex(world->maps[*map].client_map_hash);
  return run_client({"--profile", profile_directory, "--preview",
                     profile_directory / "cache" / hash, "--picture", options.image_path});
}

}  // namespace hearsay::app
