#include "client/core/connection_clock.h"

#include <utility>

namespace hearsay::client {

void ConnectionClock::advance_local_time(Time now) {
  const Time elapsed = now - std::exchange(real_time_, now);
  scaled_time_ += playhead_ ? elapsed * playhead_->speed_percent / 100 : elapsed;
}

void ConnectionClock::handle_snapshot(const SnapshotDelta& snapshot_delta) {
  // During a replay, the snapshot may predate a seek, so its timestamp is not used.
  if (!playhead_) {
    server_clock_.add_sample(snapshot_delta.now, scaled_time_);
  }
}

void ConnectionClock::handle_playhead(const Playhead& playhead, bool is_seek) {
  if (is_seek) {
    server_clock_ = {};
  }
  server_clock_.add_sample(playhead.now, scaled_time_);
}

void ConnectionClock::advance_server_time(Time round_trip_time) {
  server_clock_.advance(scaled_time_, playhead_ ? Time{} : round_trip_time);
}

}  // namespace hearsay::client
