#pragma once

#include <deque>
#include <optional>

#include "shared/core/units.h"

namespace hearsay::client {

// The client's estimate of the server's time, measured from the server's first tick. It is
// monotonic, and applies small corrections gradually so that they are not visible.
class ServerClock {
 public:
  // Records that a message with the timestamp `server_tick` was received at the local time `now`.
  void add_sample(Ticks server_tick, Time now);
  // Advances the interpolation time and the prediction time to the local time `now`. Does nothing
  // before the first sample.
  void advance(Time now, Time round_trip_time);

  [[nodiscard]] bool is_synchronized() const { return last_advance_time_.has_value(); }

  // Returns the time at which remote bodies are drawn. This time lags the server's, so that the
  // bodies' motion updates have already been received.
  [[nodiscard]] Time get_interpolation_time() const { return interpolation_time_; }

  // Returns the time at which the local body is drawn. This time leads the server's, so that an
  // input reaches the server before its tick.
  [[nodiscard]] Time get_prediction_time() const { return prediction_time_; }

 private:
  struct Sample {
    Time received_at{};
    Time offset{};
  };

  std::deque<Sample> samples_;
  std::optional<Time> last_advance_time_;
  Time interpolation_time_{};
  Time prediction_time_{};
};

}  // namespace hearsay::client
