#include "tests/harness/directories.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "server/app/worlds.h"
#include "shared/core/files.h"

namespace hearsay::test {

namespace fs = std::filesystem;

fs::path get_source_directory() {
  return HEARSAY_SOURCE_DIRECTORY;
}

fs::path get_build_directory() {
  return HEARSAY_BUILD_DIRECTORY;
}

std::optional<fs::path> find_external_test_data() {
  const char* directory = std::getenv("HEARSAY_SHARED");
  if (directory == nullptr || *directory == '\0') {
    return std::nullopt;
  }
  return get_source_directory() / directory;
}

std::vector<fs::path> list_files(const fs::path& directory, std::string_view extension) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{directory}) {
    if (entry.is_regular_file() && entry.path().string().ends_with(extension)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::shared_ptr<const Content> load_world_directory(const std::filesystem::path& directory) {
  return playtest::load_world_quietly(content::WorldFiles::create_from_directory(directory),
                                      directory);
}

std::string read_text(const fs::path& file) {
  return std::string{to_string_view(read_file(file))};
}

TemporaryDirectory::TemporaryDirectory(const std::filesystem::path& parent) {
  std::string name = parent / "hearsay-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error{errno, std::generic_category(), name};
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored_error;
  fs::remove_all(path_, ignored_error);
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view text) {
  write_private_file(path_ / name, to_byte_view(text));
  return path_ / name;
}

}  // namespace hearsay::test
