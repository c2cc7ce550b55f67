#pragma once

// Reads and writes entire files. On failure, each function throws an exception that names the file
// and the cause.

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "shared/core/bytes.h"

namespace hearsay {

// Converts UTF-8 `text` to a path. On Windows, the path constructor may assume another encoding.
std::filesystem::path make_utf8_path(std::string_view text);

Bytes read_file(const std::filesystem::path& path);

enum class FileAccess : std::uint8_t { by_umask, owner_only };

// A temporary file in its destination's directory, which can replace the destination atomically.
// The destructor deletes the file unless it has been committed.
class TemporaryFile {
 public:
  // The suffix of each temporary file's name. A temporary file can remain after a crash.
  static constexpr std::string_view extension = ".draft";

  // Creates the file with the content `bytes`, and any missing parent directories of `destination`.
  TemporaryFile(const std::filesystem::path& destination, FileAccess access, ByteView bytes = {});
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  // Returns the absolute path of the temporary file.
  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

  // Renames the file to its destination.
  void commit() const;

  // Renames the file to its destination and syncs to disk, so that the file survives a power
  // failure.
  void commit_durably() const;

 private:
  explicit TemporaryFile(const std::filesystem::path& destination);

  std::filesystem::path destination_;
  std::filesystem::path path_;
};

// Writes `bytes` to `path` atomically, and creates any missing parent directories.
void write_file(const std::filesystem::path& path, ByteView bytes);

// Writes `bytes` to `path` atomically, with owner-only permissions.
void write_private_file(const std::filesystem::path& path, ByteView bytes);

// Creates an owner-only file at `path` that contains `bytes`, and syncs to disk so that the file
// survives a power failure. An existing file is not modified, even one that another process created
// concurrently.
void create_durable_file(const std::filesystem::path& path, ByteView bytes);

// Creates the directory `path` with owner-only permissions, unless it already exists.
void create_private_directory(const std::filesystem::path& path);

// Returns the default directory for the current user's profile and worlds.
std::filesystem::path get_user_data_directory();

}  // namespace hearsay
