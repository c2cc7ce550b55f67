#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/content/import/map_import.h"
#include "server/content/maps/tiled_project.h"
#include "server/sim/scripting/extension.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::app {
namespace {

namespace fs = std::filesystem;

SortedMap<std::string, Bytes> read_starter_files() {
  const fs::path directory = get_bundled_world_path("starter");
  SortedMap<std::string, Bytes> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{directory}) {
    if (entry.is_regular_file()) {
      files[entry.path().lexically_relative(directory).generic_string()] = read_file(entry);
    }
  }
  return files;
}

content::ImportResult create_initial_files(const NewOptions& options) {
  SortedMap<std::string, Bytes> files = read_starter_files();
  if (options.map_paths.empty()) {
    return {std::move(files)};
  }

  std::erase_if(files, [](const auto& file) {
    return file.first.starts_with("maps/") || file.first.starts_with("art/");
  });
  return content::import_maps(options.map_paths, std::move(files));
}

}  // namespace

int create_world(const NewOptions& options) {
  const fs::path directory = options.output_directory;
  if (fs::exists(directory) && !(fs::is_directory(directory) && fs::is_empty(directory))) {
    throw std::runtime_error{
        fmt::format("{} already exists; specify a new or empty directory", directory.string())};
  }

  auto [files, report_lines] = create_initial_files(options);
  if (const std::string& game_name = sim::get_extension().name; !game_name.empty()) {
    const std::string line = fmt::format("game = {}\n", quote_string(game_name));
    files["world.toml"].insert(files["world.toml"].begin(), line.begin(), line.end());
  }
  append_bytes(files["world.tiled-project"],
               to_byte_view(content::add_entity_classes({}).toStyledString()));
  playtest::load_world_quietly(content::WorldFiles::create_from_memory(files), "");

  for (const auto& [name, bytes] : files) {
    write_file(directory / name, bytes);
  }
  for (const std::string& note : report_lines) {
    fmt::print("{}\n", note);
  }
  fmt::print(
      "Made {0}. Open its world.tiled-project in Tiled, and host it with: hearsay serve {0} "
      "--watch\n",
      directory.string());
  return 0;
}

}  // namespace hearsay::app
