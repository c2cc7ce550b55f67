#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "client/core/profile.h"
#include "client/core/secure_connection.h"

namespace hearsay::client {

// Downloads files into the profile's cache. The client requests each chunk and limits the requests
// in flight, so a slow connection does not delay other clients.
class Downloader {
 public:
  Downloader(SecureConnection& connection, Profile& profile)
      : connection_{connection}, profile_{profile} {}

  // Queues `file_hash` for download, unless the file is cached or already requested. If `size` is
  // given, requests for the next file can be pipelined after this file's requests.
  void request_file(const FileHash& file_hash, std::optional<std::uint32_t> size = {});

  // Stores `chunk`, and caches the file once it is complete. Returns false if the chunk was not
  // requested or the complete file does not match its hash.
  bool handle_chunk(const protocol::Chunk& chunk);

  [[nodiscard]] bool is_done() const { return pending_files_.empty(); }

  // Returns the download progress, from 0 to 1, over all the files requested since the queue was
  // last empty.
  [[nodiscard]] double get_progress() const;

 private:
  struct PendingFile {
    FileHash file_hash{};
    std::optional<std::uint32_t> size;
    std::uint32_t requested_bytes = 0;
  };

  void request_more_chunks();

  SecureConnection& connection_;
  Profile& profile_;
  std::deque<PendingFile> pending_files_;
  std::set<FileHash> requested_hashes_;
  Bytes receive_buffer_;  // The bytes received for the first pending file.
  int in_flight_request_count_ = 0;
  std::uint64_t downloaded_bytes_ = 0;
};

}  // namespace hearsay::client
