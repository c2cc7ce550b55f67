#include "server/session/file_server.h"

#include <algorithm>
#include <cstdint>

#include "shared/core/check.h"

namespace hearsay::session {

bool FileServer::enqueue(protocol::PeerId peer, const protocol::ChunkRequest& request) {
  queue_.emplace_back(peer, request);
  return ++pending_request_counts_[peer] <= protocol::max_pending_chunk_requests;
}

std::vector<FileServer::ChunkResponse> FileServer::pop_responses() {
  // The minimum byte cost of a response, because even a very small file needs one packet.
  constexpr std::size_t min_response_cost = 1 << 10;

  std::vector<ChunkResponse> responses;
  for (std::size_t byte_count = 0; byte_count < max_download_bytes_per_batch && !queue_.empty();
       queue_.pop_front()) {
    const auto& [peer, request] = queue_.front();
    const auto& chunk = responses.emplace_back(peer, read_chunk(request)).chunk;
    byte_count += std::max(chunk ? chunk->bytes.size() : 0, min_response_cost);
    const auto pending_count = pending_request_counts_.find(peer);
    HEARSAY_CHECK(pending_count != pending_request_counts_.end());
    if (--pending_count->second == 0) {
      pending_request_counts_.erase(pending_count);
    }
  }
  return responses;
}

void FileServer::update_content(const Content& content) {
  old_files_.clear();
  for (const auto& file : content_->downloads) {
    if (!content.downloads.contains(file.first)) {
      old_files_.insert(file);
    }
  }
  content_ = &content;
}

std::optional<protocol::Chunk> FileServer::read_chunk(const protocol::ChunkRequest& request) const {
  const auto& files = old_files_.contains(request.file) ? old_files_ : content_->downloads;
  const auto file = files.find(request.file);
  if (file == files.end() || request.offset > file->second.size()) {
    return std::nullopt;
  }

  const ByteView remaining_bytes = ByteView{file->second}.subspan(request.offset);
  const ByteView chunk_data =
      remaining_bytes.first(std::min<std::size_t>(remaining_bytes.size(), protocol::chunk_bytes));
  return protocol::Chunk{request.file,
                         request.offset,
                         static_cast<std::uint32_t>(file->second.size()),
                         {chunk_data.begin(), chunk_data.end()}};
}

}  // namespace hearsay::session
