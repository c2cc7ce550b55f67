#pragma once

#include <filesystem>
#include <fstream>

#include "server/model/content.h"
#include "server/recording/format/file_format.h"

namespace hearsay::recording {

struct RetentionPolicy {
  // The size quota of the directory. When it is exceeded, the oldest recordings are deleted.
  std::uintmax_t max_total_bytes = 1 << 30;
  // The file size that triggers rotation to a new file.
  std::uintmax_t rotation_bytes = 16 << 20;
  // The minimum age of a file before rotation, because writing a checkpoint delays a tick.
  Ticks min_file_duration = 10min;
  // The age at which a file is rotated regardless of its size.
  Ticks max_file_duration = 6h;

  // The minimum free disk space. Below this value, old recordings are deleted; if free space is
  // still too low, recording stops.
  std::uintmax_t reserve_bytes = 0;
};

// Writes recording files into a directory and deletes old ones. Both methods block on disk I/O, and
// throw a std::system_error if the I/O fails or the `RetentionPolicy` leaves too little space.
class RecordingDirectory {
 public:
  RecordingDirectory(std::filesystem::path path, RetentionPolicy retention)
      : path_{std::move(path)}, retention_{retention} {}

  // Closes any open file and starts a new one with `initial_bytes`. Also writes the content file
  // for `content` if it does not exist.
  void begin_file(const Content& content, ByteView initial_bytes);

  // Appends `frame` to the open file, first deleting old recordings if the policy requires it.
  void append_frame(ByteView frame);

 private:
  void free_disk_space(std::uintmax_t required_bytes) const;

  std::filesystem::path path_;
  RetentionPolicy retention_;
  std::ofstream file_;
  std::uintmax_t file_bytes_ = 0;
  // The total size of the other recordings and content files.
  std::uintmax_t other_files_bytes_ = 0;
};

}  // namespace hearsay::recording
