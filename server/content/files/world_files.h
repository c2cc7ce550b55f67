#pragma once

#include <cstdint>
#include <expected>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/diagnostics/diagnostics.h"
#include "shared/core/bytes.h"

namespace hearsay::content {

enum class FileKind : std::uint8_t {
  other,
  settings,
  map,
  dialog,
  yarn,
  yarn_project,
  strings,
  tiled_project,
  image,
  sound
};

// Returns the kind of the file `name`, from its extension. The comparison ignores case.
FileKind get_file_kind(std::string_view name);

// Returns `name` without its directory and extension: "dialogs/mara.dialog.json" becomes "mara".
std::string get_file_stem(std::string_view name);

// The files of one world, named by their world-relative paths. Every file that is read is cached,
// so that the world can be reloaded from the cache alone.
class WorldFiles {
 public:
  // Creates a file set that lists the files under `directory` that have a recognized or .json
  // extension, except hidden files and the tests/ subdirectory. Files outside `directory` cannot be
  // read.
  static WorldFiles create_from_directory(const std::filesystem::path& directory);

  // Creates a file set that lists `paths`, which are not part of a world. Unlisted files that
  // `paths` reference can also be read.
  static WorldFiles create_standalone(std::vector<std::string> paths);

  static WorldFiles create_from_memory(SortedMap<std::string, Bytes> files);

  // Returns this file set with `name` as the only listed file. The other files remain readable, so
  // references from `name` still resolve.
  WorldFiles restrict_to_file(std::string name) && {
    names_ = {std::move(name)};
    return std::move(*this);
  }

  // Returns the listed file names: sorted for a world, and in argument order for standalone files.
  [[nodiscard]] const std::vector<std::string>& get_names() const { return names_; }

  // Returns the kind of the file `name`, as `get_file_kind` does, but also detects a Tiled map with
  // a plain .json extension. A .json file with the same stem as another map is treated as an
  // export, not as a map.
  [[nodiscard]] FileKind detect_kind(const std::string& name) const;

  static constexpr const char* missing_file_error = "does not exist";

  // Returns the contents of the file `name`, or an error message on failure. The contents remain
  // valid for the lifetime of this object.
  std::expected<ByteView, std::string> read(const std::string& name);

  // Returns the file `name` as a `SourceFile`. Adds an error to `diagnostics` and returns nullopt
  // if the file is unreadable or is not valid text.
  std::optional<SourceFile> read_text(const std::string& name, Diagnostics& diagnostics);

  SortedMap<std::string, Bytes> take_loaded_files() && { return std::move(loaded_files_); }

 private:
  [[nodiscard]] std::expected<Bytes, std::string> read_from_disk(const std::string& name) const;

  // The root directory of the world. The path is empty for standalone files, and nullopt for
  // in-memory files.
  std::optional<std::filesystem::path> directory_;
  std::vector<std::string> names_;
  SortedMap<std::string, Bytes> loaded_files_;
};

// Resolves the path `reference` against the directory of `referring_file`, and returns the
// normalized file name.
std::string resolve_reference(const std::string& referring_file, std::string reference);

}  // namespace hearsay::content
