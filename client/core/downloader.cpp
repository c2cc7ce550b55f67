#include "client/core/downloader.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace hearsay::client {

void Downloader::request_file(const FileHash& file_hash, std::optional<std::uint32_t> size) {
  if (requested_hashes_.insert(file_hash).second && !profile_.is_cached(file_hash)) {
    downloaded_bytes_ = is_done() ? 0 : downloaded_bytes_;
    pending_files_.push_back({file_hash, size});
    request_more_chunks();
  }
}

bool Downloader::handle_chunk(const protocol::Chunk& chunk) {
  if (pending_files_.empty() || chunk.file != pending_files_.front().file_hash ||
      chunk.offset != receive_buffer_.size() ||
      chunk.file_size != pending_files_.front().size.value_or(chunk.file_size)) {
    return false;
  }
  pending_files_.front().size = chunk.file_size;
  append_bytes(receive_buffer_, chunk.bytes);
  downloaded_bytes_ += chunk.bytes.size();
  --in_flight_request_count_;

  if (receive_buffer_.size() == chunk.file_size) {
    if (protocol::compute_sha256(receive_buffer_) != chunk.file) {
      return false;
    }
    profile_.cache_file(chunk.file, std::exchange(receive_buffer_, {}));
    pending_files_.pop_front();
  }
  request_more_chunks();
  return true;
}

double Downloader::get_progress() const {
  std::uint64_t total_bytes = downloaded_bytes_ - receive_buffer_.size();
  for (const PendingFile& pending_file : pending_files_) {
    total_bytes += pending_file.size.value_or(protocol::chunk_bytes);
  }
  return total_bytes == 0
             ? 0
             : static_cast<double>(downloaded_bytes_) / static_cast<double>(total_bytes);
}

// Requests chunks up to the in-flight limit. Chunks arrive in request order, so a file of unknown
// size blocks the requests for later files.
void Downloader::request_more_chunks() {
  for (auto& [file_hash, size, requested_bytes] : pending_files_) {
    for (; requested_bytes < std::max(size.value_or(0), 1U);
         requested_bytes += protocol::chunk_bytes) {
      if (in_flight_request_count_ == protocol::max_pending_chunk_requests) {
        return;
      }
      connection_.send(protocol::ChunkRequest{file_hash, requested_bytes});
      ++in_flight_request_count_;
    }
    if (!size) {
      return;
    }
  }
}

}  // namespace hearsay::client
