#pragma once

#include <filesystem>
#include <vector>

#include "client/core/world_connection.h"
#include "server/model/content.h"

namespace hearsay::bench {

// Compares the positions that real clients drew with the positions in the server's recording.
class AccuracyMeter {
 public:
  // Records the positions that the client draws at `now`.
  void record_frame(client::WorldConnection& connection, Time now);

  // Returns the fraction of visible bodies that were drawn at most 150 ms behind the server, and
  // within 0.25 m of their position at that time, or within 0.5 m for bodies more than 12 m away.
  // Throws unless the recording replays exactly.
  [[nodiscard]] double compute_score(const std::filesystem::path& recording_path,
                                     const Content& content, Time tick_zero) const;

 private:
  struct Frame {
    Time captured_at{};
    Time displayed_time{};  // The server time that the client intended to draw.
    BodyId viewer{};
    std::vector<std::pair<BodyId, Point>> drawn_positions;  // Sorted by body id.
  };

  std::vector<Frame> frames_;
};

}  // namespace hearsay::bench
