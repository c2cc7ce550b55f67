#pragma once

#include <optional>

#include "client/core/server_clock.h"
#include "shared/messages/updates.h"

namespace hearsay::client {

// Updates the `ServerClock` of one connection from snapshot timestamps or, during a replay, from
// the playhead at the playback speed.
class ConnectionClock {
 public:
  // `playhead` refers to the replica's playhead, which has a value only during a replay.
  explicit ConnectionClock(const std::optional<Playhead>& playhead) : playhead_{playhead} {}

  // Advances the local time to the real time `now`. Call this before handling received messages.
  void advance_local_time(Time now);
  void handle_snapshot(const SnapshotDelta& snapshot_delta);
  // Adds `playhead.now` as a clock sample. If `is_seek` is set, earlier samples are discarded
  // first.
  void handle_playhead(const Playhead& playhead, bool is_seek);
  // Advances the estimate of the server's time. Call this after handling received messages.
  void advance_server_time(Time round_trip_time);

  [[nodiscard]] const ServerClock& get_server_clock() const { return server_clock_; }

 private:
  const std::optional<Playhead>& playhead_;
  ServerClock server_clock_;
  Time real_time_{};
  Time scaled_time_{};  // The local time, scaled by the playback speed during a replay.
};

}  // namespace hearsay::client
