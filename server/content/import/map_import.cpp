#include "server/content/import/map_import.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "server/content/import/map_copier.h"
#include "server/content/import/spawn_finder.h"
#include "server/content/import/wall_conversion.h"
#include "server/content/maps/tiled/map_search.h"
#include "server/content/maps/tiled/read_map.h"
#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

// The state for parsing maps from a copy of a world's files. Its diagnostics are ignored.
struct MapSnapshot {
  explicit MapSnapshot(const SortedMap<std::string, Bytes>& file_contents)
      : files{WorldFiles::create_from_memory(file_contents)} {}

  WorldFiles files;
  Diagnostics diagnostics;
  tiled::ResourceCache resource_cache{files, diagnostics};
};

using ErrorsByLocation = std::map<std::string, Diagnostic>;

// Returns the reason to disable `object`: an error in `errors` at the object or one of its
// properties, or a reserved name. Returns an empty string if there is no reason.
std::string find_object_error(const tiled::Object& object, const ErrorsByLocation& errors) {
  std::vector<SourceLocation> source_locations{object.position};
  std::ranges::transform(object.properties, std::back_inserter(source_locations), &Field::position);
  for (const SourceLocation& position : source_locations) {
    if (const auto error = errors.find(to_string(position)); error != errors.end()) {
      return error->second.message;
    }
  }
  return object.name == "guide" ? "the name is reserved for the generated guide NPC" : "";
}

class MapImporter {
 public:
  explicit MapImporter(SortedMap<std::string, Bytes> starter_files)
      : result_{std::move(starter_files)} {}

  ImportResult import_maps(std::span<const std::string> paths) && {
    std::set<std::filesystem::path> source_paths;
    for (const std::string& path : paths) {
      for (const std::filesystem::path& map : tiled::find_maps(path)) {
        if (source_paths.insert(map).second) {
          map_names_.push_back(copier_.copy_map(map));
        }
      }
    }

    convert_walls();
    remove_invalid_content();
    const std::string start_map = choose_start_map();
    if (map_names_.size() > 1) {
      const std::string line =
          fmt::format("start_map = {}\n", quote_string(get_file_stem(start_map)));
      Bytes& settings = result_.files["world.toml"];
      settings.insert(settings.begin(), line.begin(), line.end());
      result_.report_lines.push_back(fmt::format("Players start on {}.", start_map));
    }
    return std::move(result_);
  }

 private:
  void convert_walls() {
    MapSnapshot snapshot{result_.files};
    for (const std::string& name : map_names_) {
      if (const auto map = read_map(name, snapshot.resource_cache)) {
        wall_converter_.record_native_walls(*map);
        apply_edits(name, {.added_layer = wall_converter_.invert_walkable_layers(*map)});
      }
    }
    result_.report_lines.push_back(wall_converter_.describe_markings());
  }

  // Disables invalid objects and removes invalid maps until a fixed point is reached. Iteration is
  // needed because each change can invalidate an object that references the disabled object or
  // removed map.
  void remove_invalid_content() {
    for (bool has_changed = true; has_changed;) {
      ErrorsByLocation errors;
      for (const Diagnostic& diagnostic :
           load_world(WorldFiles::create_from_memory(result_.files)).diagnostics) {
        if (diagnostic.severity == Diagnostic::Severity::error) {
          errors.try_emplace(to_string(diagnostic.position), diagnostic);
        }
      }
      has_changed = disable_invalid_objects(errors) || remove_invalid_maps(errors);
    }
  }

  bool disable_invalid_objects(const ErrorsByLocation& errors) {
    MapSnapshot snapshot{result_.files};
    bool has_changed = false;
    for (const std::string& name : map_names_) {
      if (const auto map = read_map(name, snapshot.resource_cache)) {
        const tiled::FileEdits edits = plan_class_changes(*map, errors);
        apply_edits(name, edits);
        has_changed = has_changed || !edits.class_overrides.empty();
      }
    }
    return has_changed;
  }

  tiled::FileEdits plan_class_changes(const tiled::Map& map, const ErrorsByLocation& errors) {
    tiled::FileEdits edits;
    std::size_t index = 0;
    bool has_start = false;
    for (const tiled::Layer& layer : map.layers) {
      for (const tiled::Object& object : layer.objects) {
        std::string error = sim::find_entity_class(object.class_name) != nullptr
                                ? find_object_error(object, errors)
                                : "";
        if (error.empty() && object.class_name == "start" && std::exchange(has_start, true)) {
          error = "only the first start is used, because the guide NPC is placed next to it";
        }
        if (!error.empty()) {
          edits.class_overrides[index] = "aside_" + object.class_name;
          result_.report_lines.push_back(fmt::format("Set aside {} {} (object {}) in {}: {}",
                                                     object.class_name, quote_string(object.name),
                                                     object.id, map.file, error));
        }
        ++index;
      }
    }
    return edits;
  }

  bool remove_invalid_maps(const ErrorsByLocation& errors) {
    std::vector<std::string> causes;
    std::erase_if(map_names_, [&](const std::string& name) {
      const auto error = std::ranges::find_if(errors, [&](const auto& entry) {
        return copier_.has_dependency(name, entry.second.position.file);
      });
      if (error != errors.end()) {
        causes.push_back(to_string(error->second));
        result_.report_lines.push_back(fmt::format("Left out {}: {}", name, causes.back()));
        result_.files.erase(name);
      }
      return error != errors.end();
    });
    if (map_names_.empty()) {
      throw std::runtime_error{fmt::format("no map can be loaded:\n{}", fmt::join(causes, "\n"))};
    }
    return !causes.empty();
  }

  std::string choose_start_map() {
    for (const std::string& name : map_names_) {
      if (add_start_and_guide(name)) {
        return name;
      }
    }
    throw std::runtime_error{
        "no map has a walkable area in which a player can start; check the collision layers"};
  }

  // Adds a guide NPC to the map `name`, and a `start` object if the map has none. Returns false if
  // the map fails to load or has no walkable area.
  bool add_start_and_guide(const std::string& name) {
    MapSnapshot snapshot{result_.files};
    const auto map = read_map(name, snapshot.resource_cache);
    const auto content =
        load_standalone_files(WorldFiles::create_from_memory(result_.files).restrict_to_file(name))
            .content;
    if (!map || !content) {
      return false;
    }

    const std::vector<Point>& starts = content->maps.front().spawn_points;
    const auto spawn_points = find_spawn_points(
        *content, *map, starts.empty() ? std::nullopt : std::optional{starts.front()});
    if (!spawn_points) {
      return false;
    }
    const auto to_pixels = [&](Point point) {
      const Point tiled_point = point + content->maps.front().origin;
      return tiled::Pixels{tiled_point.x / double{metre}, tiled_point.y / double{metre}} *
             map->tile_size;
    };

    tiled::NewLayer layer{"Hearsay"};
    layer.objects.push_back({"guide",
                             "npc",
                             to_pixels(spawn_points->guide),
                             {{"dialogue", "Guide"}, {"display_name", "Guide"}}});
    if (starts.empty()) {
      layer.objects.push_back({"", "start", to_pixels(spawn_points->start)});
    }
    apply_edits(name, {.added_layer = std::move(layer)});
    return true;
  }

  void apply_edits(const std::string& name, const tiled::FileEdits& edits) {
    if (!edits.class_overrides.empty() || !edits.added_layer.objects.empty()) {
      const std::string text = tiled::edit_file(to_string_view(result_.files.at(name)), edits);
      result_.files[name].assign(text.begin(), text.end());
    }
  }

  ImportResult result_;
  WallConverter wall_converter_;
  MapCopier copier_{result_, wall_converter_.create_edits()};
  std::vector<std::string> map_names_;  // The file names of the copied maps.
};

}  // namespace

ImportResult import_maps(std::span<const std::string> paths,
                         SortedMap<std::string, Bytes> starter_files) {
  return MapImporter{std::move(starter_files)}.import_maps(paths);
}

}  // namespace hearsay::content
