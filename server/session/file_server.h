#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/codec/messages.h"
#include "protocol/transport/transport.h"
#include "server/model/content.h"

namespace hearsay::session {

// The download byte budget per batch. Remaining requests are deferred to the next batch, so that a
// burst of downloads does not delay a tick.
inline constexpr std::size_t max_download_bytes_per_batch = 256 << 10;

// Serves clients' chunk requests in FIFO order. Each client is limited to
// `protocol::max_pending_chunk_requests`, so clients share the bandwidth fairly.
class FileServer {
 public:
  struct ChunkResponse {
    protocol::PeerId peer{};
    // The requested chunk, or nullopt if the file or offset does not exist.
    std::optional<protocol::Chunk> chunk;
  };

  explicit FileServer(const Content& content) : content_{&content} {}

  // Queues `request`. Returns false if `peer` now has too many pending requests.
  bool enqueue(protocol::PeerId peer, const protocol::ChunkRequest& request);

  // Dequeues and returns the responses for one batch, up to about `max_download_bytes_per_batch`.
  std::vector<ChunkResponse> pop_responses();

  [[nodiscard]] const Content& get_content() const { return *content_; }
  // Switches to `content`. The previous content must still be alive during the call.
  void update_content(const Content& content);

 private:
  [[nodiscard]] std::optional<protocol::Chunk> read_chunk(
      const protocol::ChunkRequest& request) const;

  const Content* content_;
  // Files that the last reload removed, which a client may still be downloading.
  SortedMap<FileHash, Bytes> old_files_;
  std::deque<std::pair<protocol::PeerId, protocol::ChunkRequest>> queue_;
  std::map<protocol::PeerId, int> pending_request_counts_;
};

}  // namespace hearsay::session
