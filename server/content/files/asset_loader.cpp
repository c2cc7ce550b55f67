#include "server/content/files/asset_loader.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <fmt/core.h>

#include "protocol/crypto/crypto.h"
#include "shared/core/strings.h"

namespace hearsay::content {

AssetLoader::AssetLoader(WorldFiles& files, Content& content, Diagnostics& diagnostics)
    : files_{files}, content_{content}, diagnostics_{diagnostics} {
  for (const std::string& name : files.get_names()) {
    if (get_file_kind(name) == FileKind::sound) {
      sound_files_.emplace(get_file_stem(name), name);
    }
  }
}

ImageRegion AssetLoader::load_image(const tiled::Image& image) {
  // Reject non-image files. Otherwise a map could reference a script or the database, and the
  // server would send that file to clients.
  if (get_file_kind(image.file) != FileKind::image) {
    if (!image.file.empty()) {
      diagnostics_.add_error(
          image.position, fmt::format("{} is not a picture; save it as PNG, JPEG, GIF, BMP or WebP",
                                      quote_string(image.file)));
    }
    return {};
  }
  return {load_file(image.file, "picture", image.position).value_or(FileHash{}),
          image.transparent_colour};
}

std::optional<ImageRegion> AssetLoader::load_image_setting(FieldsReader& fields,
                                                           std::string_view setting) {
  return fields.read_text(setting, max_text_bytes).transform([&](const std::string& file) {
    const SourceLocation& position = fields.find_field(setting)->position;
    return load_image({resolve_reference(position.file, file), {}, position});
  });
}

std::optional<ImageRegion> AssetLoader::load_layer_image(const tiled::Image& image) {
  if (const auto bytes = files_.read(image.file);
      !bytes && bytes.error() == WorldFiles::missing_file_error) {
    diagnostics_.add_warning(
        image.position,
        fmt::format("the picture {} {}, so its layer is omitted{}", quote_string(image.file),
                    bytes.error(), format_missing_file_hint(image.file)));
    return std::nullopt;
  }
  return load_image(image);
}

bool AssetLoader::load_sound(const std::string& name) {
  const auto [first, last] = sound_files_.equal_range(name);
  if (first == last) {
    return false;
  }

  if (const auto duplicate = std::next(first); duplicate != last) {
    diagnostics_.add_error({duplicate->second},
                           fmt::format("{} is also named {}; rename one of them",
                                       quote_string(first->second), quote_string(name)));
  }
  if (const auto hash = load_file(first->second, "sound", {first->second})) {
    content_.sounds[name] = *hash;
  }
  return true;
}

SortedMap<std::string, FileHash> AssetLoader::load_directory(const std::string& directory,
                                                             FileKind kind,
                                                             const SourceLocation& position) {
  const std::string asset_type = kind == FileKind::sound ? "sound" : "picture";
  SortedMap<std::string, FileHash> hashes_by_stem;
  for (const std::string& file : files_.get_names()) {
    const auto hash = file.starts_with(directory) && get_file_kind(file) == kind
                          ? load_file(file, asset_type, position)
                          : std::nullopt;
    if (hash && !hashes_by_stem.try_emplace(to_lower_case(get_file_stem(file)), *hash).second) {
      diagnostics_.add_error(
          position,
          fmt::format("another {} in the directory has the same name as {}; rename one of them",
                      asset_type, quote_string(file)));
    }
  }

  if (hashes_by_stem.empty()) {
    diagnostics_.add_error(position, fmt::format("there is no {} in the directory {}", asset_type,
                                                 quote_string(directory)));
  }
  return hashes_by_stem;
}

Asset AssetLoader::get_asset(const FileHash& hash) const {
  return {hash, static_cast<std::uint32_t>(content_.downloads.at(hash).size())};
}

std::optional<FileHash> AssetLoader::load_file(const std::string& file, std::string_view asset_type,
                                               const SourceLocation& position) {
  if (const auto it = hashes_by_file_.find(file); it != hashes_by_file_.end()) {
    return it->second;
  }

  const auto bytes = files_.read(file);
  if (!bytes || bytes->empty()) {
    const std::string cause = bytes ? "is empty" : bytes.error();
    diagnostics_.add_error(
        position,
        fmt::format("the {} {} {}{}", asset_type, quote_string(file), cause,
                    cause == WorldFiles::missing_file_error ? format_missing_file_hint(file) : ""));
    return std::nullopt;
  }
  const FileHash hash = hashes_by_file_[file] = protocol::compute_sha256(*bytes);
  content_.downloads[hash].assign(bytes->begin(), bytes->end());
  return hash;
}

// Returns an error message suffix that suggests a file with the same stem as `file`. A missing file
// has usually been moved, or was referenced on a case-insensitive file system.
std::string AssetLoader::format_missing_file_hint(const std::string& file) const {
  const auto has_same_stem = [&](const std::string& other_file) {
    return get_file_kind(other_file) == get_file_kind(file) &&
           to_lower_case(get_file_stem(other_file)) == to_lower_case(get_file_stem(file));
  };
  const auto it = std::ranges::find_if(files_.get_names(), has_same_stem);
  return it == files_.get_names().end() ? "; restore it, or choose another"
                                        : fmt::format("; did you mean {}?", quote_string(*it));
}

}  // namespace hearsay::content
