#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "server/content/import/map_import.h"
#include "server/content/maps/tiled/editing.h"

namespace hearsay::content {

// Copies Tiled maps and the files that they reference into an `ImportResult`.
class MapCopier {
 public:
  // Creates a copier that writes to `result` and applies `edits` to each copied Tiled file.
  MapCopier(ImportResult& result, tiled::FileEdits edits)
      : result_{result}, edits_{std::move(edits)} {}

  // Copies the map at `source_path` and its dependencies, and returns the name of the copy. Throws
  // if the map cannot be read.
  std::string copy_map(const std::filesystem::path& source_path);

  // Returns whether the copied file `name` equals `dependency`, or references `dependency` directly
  // or transitively.
  [[nodiscard]] bool has_dependency(const std::string& name, const std::string& dependency) const;

 private:
  void copy_tiled_file(const std::filesystem::path& source_path, const std::string& name);
  void copy_image(const std::filesystem::path& source_path, const std::string& name,
                  ImageSize size);
  std::string copy_dependency(const std::filesystem::path& source_path, ImageSize size);

  ImportResult& result_;
  tiled::FileEdits edits_;
  WorldFiles disk_files_ = WorldFiles::create_standalone({});
  std::map<std::filesystem::path, std::string> copy_names_;
  std::set<std::string> used_names_;  // The allocated file names, in lower case.
  std::map<std::string, std::set<std::string>> dependencies_;
};

}  // namespace hearsay::content
