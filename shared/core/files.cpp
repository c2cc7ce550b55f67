#include "shared/core/files.h"

#include <cstdlib>
#include <fstream>
#include <random>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace hearsay {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_file_error(std::string_view action, const fs::path& path) {
  throw std::system_error{errno, std::generic_category(),
                          fmt::format("cannot {} {}", action, path.string())};
}

// Flushes the file or directory at `path` to disk.
void sync_to_disk(const fs::path& path) {
#ifdef _WIN32
  // Windows cannot open a directory with `_wopen`, and it journals directory entries itself.
  if (fs::is_directory(path)) {
    return;
  }
  const int descriptor = _wopen(path.c_str(), O_RDWR);
  const int error = descriptor >= 0 && _commit(descriptor) == 0 ? 0 : errno;
#else
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
#endif
  if (descriptor >= 0) {
    close(descriptor);
  }
  if (error != 0) {
    errno = error;
    throw_file_error("write", path);
  }
}

}  // namespace

fs::path make_utf8_path(std::string_view text) {
  return std::u8string{text.begin(), text.end()};
}

Bytes read_file(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) {
    throw_file_error("read", path);
  }

  Bytes bytes(fs::file_size(path));
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw_file_error("read", path);
  }
  return bytes;
}

// Several processes may write `destination` concurrently, so `path_` has a random suffix.
TemporaryFile::TemporaryFile(const fs::path& destination)
    : destination_{fs::absolute(destination)},
      path_{fs::path{destination_} += fmt::format(".{:08x}{}", std::random_device{}(), extension)} {
}

// This constructor delegates, so that the destructor deletes the file if the body throws.
TemporaryFile::TemporaryFile(const fs::path& destination, FileAccess access, ByteView bytes)
    : TemporaryFile{destination} {
  if (access == FileAccess::owner_only) {
    create_private_directory(destination.parent_path());
  } else {
    fs::create_directories(destination_.parent_path());
  }

  std::ofstream file{path_, std::ios::binary};
  if (!file) {
    throw_file_error("write", destination);
  }
  if (access == FileAccess::owner_only) {
    fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
  }

  file << to_string_view(bytes);
  file.close();
  if (!file) {
    throw_file_error("write", destination);
  }
}

TemporaryFile::~TemporaryFile() {
  std::error_code ignored_error;
  fs::remove(path_, ignored_error);
}

void TemporaryFile::commit() const {
  fs::rename(path_, destination_);
}

void TemporaryFile::commit_durably() const {
  sync_to_disk(path_);
  commit();
  sync_to_disk(destination_.parent_path());
}

void write_file(const fs::path& path, ByteView bytes) {
  TemporaryFile{path, FileAccess::by_umask, bytes}.commit();
}

void write_private_file(const fs::path& path, ByteView bytes) {
  TemporaryFile{path, FileAccess::owner_only, bytes}.commit();
}

void create_durable_file(const fs::path& path, ByteView bytes) {
  fs::path existing_directory = fs::absolute(path).parent_path();
  while (!fs::exists(existing_directory)) {
    existing_directory = existing_directory.parent_path();
  }
  const TemporaryFile file{path, FileAccess::owner_only, bytes};
  sync_to_disk(file.get_path());

  // Unlike a rename, a hard link never replaces an existing file. The rename is the fallback for
  // file systems without hard links.
  std::error_code error;
  fs::create_hard_link(file.get_path(), path, error);
  if (error && !fs::exists(path)) {
    file.commit();
  }
  fs::remove(file.get_path());

  for (fs::path entry = fs::absolute(path); entry != existing_directory;) {
    entry = entry.parent_path();
    sync_to_disk(entry);
  }
}

void create_private_directory(const fs::path& path) {
  std::error_code error;
  if (!path.empty() && fs::create_directories(path, error)) {
    fs::permissions(path, fs::perms::owner_all);
  }
  if (error) {
    throw std::system_error{error, fmt::format("cannot create the directory {}", path.string())};
  }
}

fs::path get_user_data_directory() {
  for (const auto& [variable, subdirectory] : {std::pair{"XDG_DATA_HOME", "hearsay"},
                                               {"APPDATA", "hearsay"},
                                               {"HOME", ".local/share/hearsay"}}) {
#ifdef _WIN32
    // `std::getenv` returns text in the process's code page, which may not be UTF-8.
    const wchar_t* directory = _wgetenv(fs::path{variable}.c_str());
#else
    const char* directory = std::getenv(variable);
#endif
    if (directory != nullptr && *directory != '\0') {
      return fs::path{directory} / subdirectory;
    }
  }
  throw std::runtime_error{
      "XDG_DATA_HOME, APPDATA and HOME are all unset; specify a directory with --data or "
      "--profile"};
}

}  // namespace hearsay
