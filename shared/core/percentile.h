#pragma once

#include <algorithm>
#include <vector>

#include "shared/core/units.h"

namespace hearsay {

// Returns the nearest-rank percentile `percent` of `samples` in milliseconds, or 0 if `samples` is
// empty.
inline double compute_percentile_ms(std::vector<Time> samples, std::size_t percent) {
  if (samples.empty()) {
    return 0;
  }
  std::ranges::sort(samples);
  const Time sample = samples[(((samples.size() * percent) + 99) / 100) - 1];
  return std::chrono::duration<double, std::milli>{sample}.count();
}

}  // namespace hearsay
