#include "server/content/import/map_copier.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "shared/core/strings.h"

namespace hearsay::content {

namespace fs = std::filesystem;

std::string MapCopier::copy_map(const fs::path& source_path) {
  if (const auto bytes = disk_files_.read(source_path.string()); !bytes) {
    throw std::runtime_error{fmt::format("{} {}", source_path.string(), bytes.error())};
  }

  const std::string stem = get_file_stem(source_path.filename().string());
  const std::string base_name = fmt::format("maps/{}{}", stem.starts_with('.') ? "map" : "", stem);
  std::string name = base_name;
  for (int suffix_number = 2; !used_names_.insert(to_lower_case(name)).second; ++suffix_number) {
    name = fmt::format("{}_{}", base_name, suffix_number);
  }
  name += to_lower_case(source_path.extension().string()).contains('j') ? ".tmj" : ".tmx";
  copy_tiled_file(source_path, name);
  return name;
}

bool MapCopier::has_dependency(const std::string& name, const std::string& dependency) const {
  const auto it = dependencies_.find(name);
  return name == dependency || (it != dependencies_.end() && it->second.contains(dependency));
}

// Copies the Tiled file at `source_path` to `name`, along with its dependencies. An unreadable file
// is skipped; the loader later reports each reference to the missing file.
void MapCopier::copy_tiled_file(const fs::path& source_path, const std::string& name) {
  const auto bytes = disk_files_.read(source_path.string());
  if (!bytes) {
    return;
  }

  tiled::FileEdits edits = edits_;
  edits.remap_path = [&](const tiled::FileReference& reference) {
    const std::string copy_name = copy_dependency(
        resolve_reference(source_path.generic_string(), reference.path), reference.stored_size);
    std::set<std::string> transitive_dependencies = dependencies_[copy_name];
    transitive_dependencies.insert(copy_name);
    dependencies_[name].merge(transitive_dependencies);
    return fs::path{copy_name}.lexically_relative(fs::path{name}.parent_path()).generic_string();
  };
  const std::string text = tiled::edit_file(to_string_view(*bytes), edits);
  append_bytes(result_.files[name], to_byte_view(text));
}

// Copies the image at `source_path` to `name`. An unreadable image is replaced by a placeholder
// with the dimensions `size`, because a tileset image's dimensions determine which tiles exist.
void MapCopier::copy_image(const fs::path& source_path, const std::string& name, ImageSize size) {
  const auto bytes = disk_files_.read(source_path.string());
  if (bytes) {
    append_bytes(result_.files[name], *bytes);
    return;
  }

  const auto clamp_dimension = [](int pixels) { return pixels > 0 ? std::min(pixels, 8192) : 256; };
  result_.files[name] =
      create_placeholder_image({clamp_dimension(size.width), clamp_dimension(size.height)});
  result_.report_lines.push_back(fmt::format("The picture {} {}, so {} is a placeholder.",
                                             quote_string(source_path.string()), bytes.error(),
                                             name));
}

std::string MapCopier::copy_dependency(const fs::path& source_path, ImageSize size) {
  const auto [entry, is_new] = copy_names_.try_emplace(source_path);
  std::string& name = entry->second;
  if (!is_new) {
    return name;
  }

  for (int suffix_number = 1; name.empty() || !used_names_.insert(to_lower_case(name)).second;
       ++suffix_number) {
    name = fmt::format("art/{}{}", suffix_number == 1 ? "" : fmt::format("{}/", suffix_number),
                       source_path.filename().string());
  }
  if (get_file_kind(name) == FileKind::image) {
    copy_image(source_path, name, size);
  } else {
    copy_tiled_file(source_path, name);
  }
  return name;
}

}  // namespace hearsay::content
