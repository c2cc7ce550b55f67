#include "server/recording/format/recording_directory.h"

#include <map>
#include <ranges>
#include <set>

#include <fmt/chrono.h>

#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::recording {
namespace {

namespace fs = std::filesystem;

struct RecordingFile {
  fs::path path;
  fs::path content_path;
};

// Parses the name of a server-generated recording, NUMBER_TIME_CONTENT.rec. Returns nullopt for any
// other name.
std::optional<std::pair<int, RecordingFile>> parse_recording_name(const fs::path& path) {
  constexpr std::size_t time_length = std::size("20270131T235959Z") - 1;
  constexpr std::size_t hash_length = 16;
  const std::string stem = path.stem().string();
  const auto components = split_string(stem, "_");
  if (path.extension() != ".rec" || components.size() != 3 || components[1].size() != time_length ||
      components[2].size() != hash_length ||
      components[2].find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::int64_t sequence_number = parse_integer(components[0]).value_or(0);
  if (sequence_number <= 0 || sequence_number >= 1'000'000'000) {
    return std::nullopt;
  }
  return {{static_cast<int>(sequence_number),
           {path, path.parent_path() / fmt::format("{}.content", components[2])}}};
}

std::map<int, RecordingFile> list_recordings(const fs::path& directory) {
  std::map<int, RecordingFile> recordings;
  for (const fs::directory_entry& entry : fs::directory_iterator{directory}) {
    if (auto recording = parse_recording_name(entry.path())) {
      recordings.insert(*std::move(recording));
    }
  }
  return recordings;
}

// Returns whether `directory` contains a recording that depends on `content_path` and that an
// operator has renamed to exempt it from deletion.
bool is_referenced_by_renamed_recording(const fs::path& directory, const fs::path& content_path) {
  return std::ranges::any_of(fs::directory_iterator{directory}, [&](const auto& entry) {
    try {
      return entry.is_regular_file() && !parse_recording_name(entry.path()) &&
             get_content_path(directory, Reader::read_header(entry.path()).content_hash) ==
                 content_path;
    } catch (const std::runtime_error&) {
      return false;  // The file is not a recording.
    }
  });
}

std::uintmax_t get_size_or_zero(const fs::path& path) {
  return fs::exists(path) ? fs::file_size(path) : 0;
}

// Deletes the oldest recordings, never the newest, until at most `max_total_bytes` remain, and
// returns the remaining size. A content file is deleted with the last recording that needs it.
std::uintmax_t delete_oldest_recordings(const fs::path& directory, std::uintmax_t max_total_bytes) {
  const std::map<int, RecordingFile> recordings = list_recordings(directory);
  std::set<fs::path> referenced_content_paths;
  std::uintmax_t cumulative_bytes = 0;
  std::uintmax_t retained_bytes = 0;
  for (const auto& [sequence_number, recording] : recordings | std::views::reverse) {
    const bool is_first_use = !referenced_content_paths.contains(recording.content_path);
    cumulative_bytes += get_size_or_zero(recording.path) +
                        (is_first_use ? get_size_or_zero(recording.content_path) : 0);
    if (cumulative_bytes <= max_total_bytes || referenced_content_paths.empty()) {
      referenced_content_paths.insert(recording.content_path);
      retained_bytes = cumulative_bytes;
      continue;
    }
    fs::remove(recording.path);
    if (is_first_use && !is_referenced_by_renamed_recording(directory, recording.content_path)) {
      fs::remove(recording.content_path);
    }
  }
  return retained_bytes;
}

}  // namespace

void RecordingDirectory::begin_file(const Content& content, ByteView initial_bytes) {
  const fs::path content_path = get_content_path(path_, content.hash);
  file_.close();
  create_private_directory(path_);
  free_disk_space(initial_bytes.size());
  if (!fs::exists(content_path)) {
    const Bytes compressed_content = compress_content(content.sources);
    free_disk_space(initial_bytes.size() + compressed_content.size());
    create_durable_file(content_path, compressed_content);
  }

  const auto existing_recordings = list_recordings(path_);
  const fs::path path =
      path_ / fmt::format("{:06}_{:%Y%m%dT%H%M%SZ}_{}.rec",
                          existing_recordings.empty() ? 1 : existing_recordings.rbegin()->first + 1,
                          fmt::gmtime(std::time(nullptr)), content_path.stem().string());
  write_private_file(path, initial_bytes);
  file_.open(path, std::ios::binary | std::ios::app);
  file_bytes_ = initial_bytes.size();
  other_files_bytes_ = delete_oldest_recordings(path_, retention_.max_total_bytes) - file_bytes_;
}

void RecordingDirectory::append_frame(ByteView frame) {
  free_disk_space(frame.size());
  if (other_files_bytes_ + file_bytes_ + frame.size() > retention_.max_total_bytes) {
    if (file_bytes_ + frame.size() > retention_.max_total_bytes) {
      throw std::system_error{
          std::make_error_code(std::errc::file_too_large),
          fmt::format("the current recording exceeds the quota of {} bytes; increase "
                      "recordings_megabytes",
                      retention_.max_total_bytes)};
    }
    const std::uintmax_t retained_bytes =
        delete_oldest_recordings(path_, retention_.max_total_bytes - frame.size());
    other_files_bytes_ =
        retained_bytes -
        std::min(retained_bytes, file_bytes_);  // The open file may have been renamed.
  }

  file_bytes_ += frame.size();
  if (!(file_ << to_string_view(frame) << std::flush)) {
    throw std::system_error{errno, std::generic_category(), "cannot write the recording"};
  }
}

void RecordingDirectory::free_disk_space(std::uintmax_t required_bytes) const {
  const auto get_missing_bytes = [&] {
    const std::uintmax_t required_free_bytes = retention_.reserve_bytes + required_bytes;
    return required_free_bytes - std::min(required_free_bytes, fs::space(path_).available);
  };
  if (const std::uintmax_t missing_bytes = get_missing_bytes(); missing_bytes > 0) {
    const std::uintmax_t used_bytes = delete_oldest_recordings(path_, retention_.max_total_bytes);
    delete_oldest_recordings(path_, used_bytes - std::min(used_bytes, missing_bytes));
    if (get_missing_bytes() > 0) {
      throw std::system_error{
          std::make_error_code(std::errc::no_space_on_device),
          fmt::format("the last {} bytes of disk space are reserved for the database; "
                      "free some space or reduce reserve_megabytes",
                      retention_.reserve_bytes)};
    }
  }
}

}  // namespace hearsay::recording
