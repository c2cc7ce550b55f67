#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/model/content.h"

namespace hearsay::test {

std::filesystem::path get_source_directory();
std::filesystem::path get_build_directory();

// Returns the directory of non-redistributable test data from the HEARSAY_SHARED environment
// variable, or nullopt if the variable is unset or empty.
std::optional<std::filesystem::path> find_external_test_data();

// Returns the files under `directory`, at any depth, whose names end with `extension`, sorted by
// path.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& directory,
                                              std::string_view extension);

// Loads the world in `directory`. Throws if the world has an error.
std::shared_ptr<const Content> load_world_directory(const std::filesystem::path& directory);

std::string read_text(const std::filesystem::path& file);

// Creates an empty directory under `parent`, and deletes it recursively on destruction.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  std::string operator/(std::string_view name) const { return path_ / name; }

  // Writes `text` to the file `name` in this directory, and returns the file's path.
  std::string write(std::string_view name, std::string_view text);

 private:
  std::filesystem::path path_;
};

}  // namespace hearsay::test
