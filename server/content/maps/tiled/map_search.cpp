#include "server/content/maps/tiled/map_search.h"

#include <algorithm>
#include <regex>
#include <set>
#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

#include "server/content/maps/tiled/document.h"
#include "server/content/maps/tiled/read_map.h"
#include "server/diagnostics/json_parser.h"
#include "shared/core/strings.h"

namespace hearsay::content::tiled {
namespace {

namespace fs = std::filesystem;

// Returns whether `parent` contains a layer whose name starts with `prefix` and has an underscore,
// such as "input_Ground", "inputnot2_Ground" or "output_Ground".
bool has_rule_layer(Node parent, std::string_view prefix, int depth = 0) {
  return std::any_of(parent.begin(), parent.end(), [&](Node node) {
    const std::string_view element = node.name();
    if (element == "group") {
      return depth < max_group_depth && has_rule_layer(node, prefix, depth + 1);
    }
    const std::string name = to_lower_case(node.attribute("name").value());
    return element != "tileset" && name.starts_with(prefix) && name.contains('_');
  });
}

std::vector<fs::path> list_directory_maps(const fs::path& directory) {
  const WorldFiles files = WorldFiles::create_from_directory(directory);
  std::vector<fs::path> maps;
  for (const std::string& name : files.get_names()) {
    if (files.detect_kind(name) == FileKind::map) {
      maps.push_back(directory / name);
    }
  }
  return maps;
}

// Returns the maps that `world_file` lists, and the files in its directory whose names match one of
// its patterns.
std::vector<fs::path> list_world_maps(const fs::path& world_file) {
  Diagnostics diagnostics;
  WorldFiles disk_files = WorldFiles::create_standalone({});
  const auto source = disk_files.read_text(world_file.string(), diagnostics);
  const auto root =
      source ? script::parse_json(*source, source->get_text(), diagnostics) : std::nullopt;
  if (!root) {
    throw std::runtime_error{to_string(diagnostics.get_sorted().front())};
  }

  std::vector<fs::path> maps;
  std::set<fs::path> matches;
  try {
    for (const Json::Value& map : (*root)["maps"]) {
      maps.emplace_back(resolve_reference(world_file.generic_string(), map["fileName"].asString()));
    }
    for (const Json::Value& pattern : (*root)["patterns"]) {
      const std::regex expression{pattern["regexp"].asString()};
      for (const fs::directory_entry& entry : fs::directory_iterator{world_file.parent_path()}) {
        if (entry.is_regular_file() &&
            std::regex_search(entry.path().filename().string(), expression)) {
          matches.insert(entry.path());
        }
      }
    }
  } catch (const std::exception& error) {
    throw std::runtime_error{
        fmt::format("{} is not a valid Tiled world: {}", world_file.string(), error.what())};
  }
  maps.insert(maps.end(), matches.begin(), matches.end());
  return maps;
}

}  // namespace

bool is_rule_map(const std::string& name, WorldFiles& files) {
  // Fast path: a file without an "output" substring is not a rule map. This check avoids parsing
  // most maps twice.
  const std::string_view text = to_string_view(files.read(name).value_or(ByteView{}));
  if (!text.contains("utput") && !text.contains("UTPUT")) {
    return false;
  }
  Diagnostics ignored_diagnostics;
  Document document{name, files, ignored_diagnostics};
  const Node root = document.parse_root("map");
  return has_rule_layer(root, "input") && has_rule_layer(root, "output");
}

std::vector<fs::path> find_maps(const fs::path& path) {
  const fs::path absolute_path = fs::absolute(path).lexically_normal();
  std::vector<fs::path> maps{absolute_path};
  if (fs::is_directory(absolute_path)) {
    maps = list_directory_maps(absolute_path);
  } else if (to_lower_case(absolute_path.extension().string()) == ".world") {
    maps = list_world_maps(absolute_path);
  }

  std::erase_if(maps, [](const fs::path& map) {
    WorldFiles disk_files = WorldFiles::create_standalone({});
    return is_rule_map(map.string(), disk_files);
  });
  if (maps.empty()) {
    throw std::runtime_error{fmt::format("there is no game map in {}", path.string())};
  }
  return maps;
}

}  // namespace hearsay::content::tiled
