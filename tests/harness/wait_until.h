#pragma once

#include <functional>
#include <thread>

#include "shared/core/clock.h"

namespace hearsay::test {

// Polls `condition` every `poll_interval`. Returns true once `condition` is true, or false after
// `timeout` of wall-clock time.
[[nodiscard]] inline bool wait_until(const std::function<bool()>& condition, Time timeout = 60s,
                                     Time poll_interval = 5ms) {
  for (const Time deadline = read_clock() + timeout; !condition();
       std::this_thread::sleep_for(poll_interval)) {
    if (read_clock() >= deadline) {
      return false;
    }
  }
  return true;
}

}  // namespace hearsay::test
