#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "shared/core/units.h"

namespace hearsay::client {

// Measures the time between frames. A front end uses the result to advance its animations.
class FrameTimer {
 public:
  // Returns the time from the previous call to `now`, clamped to `max_elapsed`, or zero on the
  // first call.
  Time measure_elapsed(Time now) {
    return std::min(now - std::exchange(last_frame_time_, now).value_or(now), max_elapsed);
  }

 private:
  static constexpr Time max_elapsed = 1s;  // The upper bound on a measured interval.

  std::optional<Time> last_frame_time_;
};

}  // namespace hearsay::client
