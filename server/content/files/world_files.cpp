#include "server/content/files/world_files.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "shared/core/files.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

namespace fs = std::filesystem;

constexpr auto file_extensions = std::to_array<std::pair<std::string_view, FileKind>>({
    {".yarn", FileKind::yarn},
    {".yarnproject", FileKind::yarn_project},
    {".strings.csv", FileKind::strings},
    {".toml", FileKind::settings},
    {".tmx", FileKind::map},
    {".tmj", FileKind::map},
    {".dialog.json", FileKind::dialog},
    {".tiled-project", FileKind::tiled_project},
    {".png", FileKind::image},
    {".jpg", FileKind::image},
    {".jpeg", FileKind::image},
    {".gif", FileKind::image},
    {".bmp", FileKind::image},
    {".webp", FileKind::image},
    {".wav", FileKind::sound},
    {".ogg", FileKind::sound},
    {".mp3", FileKind::sound},
});

bool has_json_extension(std::string_view name) {
  return to_lower_case(name).ends_with(".json");
}

std::optional<std::pair<std::string_view, FileKind>> find_file_extension(std::string_view name) {
  const std::string lowercase_name = to_lower_case(name);
  const auto* it = std::ranges::find_if(file_extensions, [&](const auto& extension) {
    return lowercase_name.ends_with(extension.first);
  });
  return it == file_extensions.end() ? std::nullopt : std::optional{*it};
}

}  // namespace

FileKind get_file_kind(std::string_view name) {
  const auto extension = find_file_extension(name);
  return extension ? extension->second : FileKind::other;
}

std::string get_file_stem(std::string_view name) {
  const auto extension = find_file_extension(name);
  return extension
             ? fs::path{name.substr(0, name.size() - extension->first.size())}.filename().string()
             : fs::path{name}.stem().string();
}

WorldFiles WorldFiles::create_from_directory(const fs::path& directory) {
  WorldFiles files;
  files.directory_ = fs::canonical(directory);

  // Hidden files are skipped: they belong to editors and version control, and may have a recognized
  // extension.
  for (fs::recursive_directory_iterator entry{*files.directory_}; entry != end(entry); ++entry) {
    const std::string name = entry->path().lexically_relative(*files.directory_).generic_string();
    if (entry->path().filename().string().starts_with('.') || name == "tests") {
      entry.disable_recursion_pending();
    } else if ((get_file_kind(name) != FileKind::other || has_json_extension(name)) &&
               !entry->is_directory()) {
      files.names_.push_back(name);
    }
  }
  std::ranges::sort(files.names_);
  return files;
}

WorldFiles WorldFiles::create_standalone(std::vector<std::string> paths) {
  WorldFiles files;
  files.directory_.emplace();
  files.names_ = std::move(paths);
  return files;
}

WorldFiles WorldFiles::create_from_memory(SortedMap<std::string, Bytes> files) {
  WorldFiles world_files;
  world_files.loaded_files_ = std::move(files);
  for (const auto& [name, bytes] : world_files.loaded_files_) {
    world_files.names_.push_back(name);
  }
  return world_files;
}

FileKind WorldFiles::detect_kind(const std::string& name) const {
  if (get_file_kind(name) != FileKind::other || !has_json_extension(name)) {
    return get_file_kind(name);
  }

  const Bytes bytes = loaded_files_.contains(name) ? loaded_files_.at(name)
                                                   : read_from_disk(name).value_or(Bytes{});
  const bool is_map =
      std::ranges::all_of(std::array{R"("orientation")", R"("layers")", R"("tilewidth")"},
                          [&](const char* key) { return to_string_view(bytes).contains(key); });
  const auto is_original_map = [&](const std::string& other_name) {
    return get_file_kind(other_name) == FileKind::map &&
           get_file_stem(other_name) == get_file_stem(name);
  };
  return is_map && std::ranges::none_of(names_, is_original_map) ? FileKind::map : FileKind::other;
}

std::expected<ByteView, std::string> WorldFiles::read(const std::string& name) {
  if (!loaded_files_.contains(name)) {
    auto bytes = read_from_disk(name);
    if (!bytes) {
      return std::unexpected{bytes.error()};
    }
    loaded_files_[name] = *std::move(bytes);
  }
  return loaded_files_.at(name);
}

std::optional<SourceFile> WorldFiles::read_text(const std::string& name, Diagnostics& diagnostics) {
  const auto bytes = read(name);
  if (!bytes) {
    diagnostics.add_error({name}, fmt::format("this file {}", bytes.error()));
    return std::nullopt;
  }
  return SourceFile::open(name, to_string_view(*bytes), diagnostics);
}

std::expected<Bytes, std::string> WorldFiles::read_from_disk(const std::string& name) const {
  std::error_code error;
  const fs::path path = directory_ ? fs::weakly_canonical(*directory_ / name, error) : fs::path{};
  if (directory_ && !directory_->empty() && !error &&
      *path.lexically_relative(*directory_).begin() == "..") {
    return std::unexpected{"is outside the world's directory; move it inside"};
  }
  if (!fs::is_regular_file(path, error)) {
    return std::unexpected{missing_file_error};
  }
  if (fs::file_size(path) > max_file_bytes) {
    return std::unexpected{fmt::format("is larger than {} MiB", max_file_bytes >> 20)};
  }

  try {
    return read_file(path);
  } catch (const std::system_error& failure) {
    return std::unexpected{fmt::format("cannot be read: {}", failure.code().message())};
  }
}

std::string resolve_reference(const std::string& referring_file, std::string reference) {
  std::ranges::replace(reference, '\\', '/');
  return (fs::path{referring_file}.parent_path() / reference).lexically_normal().generic_string();
}

}  // namespace hearsay::content
