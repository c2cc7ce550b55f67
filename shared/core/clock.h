#pragma once

#include "shared/core/units.h"

namespace hearsay {

// Returns the current time of the monotonic clock.
inline Time read_clock() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace hearsay
