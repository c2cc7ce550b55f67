#pragma once

#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "server/content/files/world_files.h"
#include "server/content/maps/tiled/map.h"
#include "server/content/toml/fields_reader.h"
#include "server/model/content.h"

namespace hearsay::content {

// Loads the images and sounds that clients may download into `Content::downloads`.
class AssetLoader {
 public:
  AssetLoader(WorldFiles& files, Content& content, Diagnostics& diagnostics);

  // Loads `image`, and returns a region that covers the entire image. Reports an error and returns
  // an empty region if the file is unreadable or is not an image.
  ImageRegion load_image(const tiled::Image& image);

  // Loads the image whose path is the value of `setting` in `fields`. Returns nullopt if `setting`
  // is absent.
  std::optional<ImageRegion> load_image_setting(FieldsReader& fields, std::string_view setting);

  // Loads `image` for an image layer. If the file is missing, returns nullopt and reports only a
  // warning, because the simulation does not depend on image layers.
  std::optional<ImageRegion> load_layer_image(const tiled::Image& image);

  // Loads the sound whose file name, without its extension, is `name`. Returns false if there is no
  // such file.
  bool load_sound(const std::string& name);

  [[nodiscard]] auto get_sound_names() const { return std::views::keys(sound_files_); }

  // Loads every file of `kind` in `directory`, which must end in a slash, and returns the hashes
  // keyed by lower-case file stem. Reports an error at `position` if `directory` contains no file
  // of `kind`.
  SortedMap<std::string, FileHash> load_directory(const std::string& directory, FileKind kind,
                                                  const SourceLocation& position);

  // Returns the hash and size of a loaded file. Throws if no file with `hash` was loaded.
  [[nodiscard]] Asset get_asset(const FileHash& hash) const;

 private:
  std::optional<FileHash> load_file(const std::string& file, std::string_view asset_type,
                                    const SourceLocation& position);

  [[nodiscard]] std::string format_missing_file_hint(const std::string& file) const;

  WorldFiles& files_;
  Content& content_;
  Diagnostics& diagnostics_;
  std::multimap<std::string, std::string> sound_files_;
  std::map<std::string, FileHash> hashes_by_file_;
};

}  // namespace hearsay::content
