#pragma once

#include <deque>
#include <vector>

#include "shared/core/percentile.h"

namespace hearsay::runtime {

// A one-minute sliding window of an operation's latency samples.
class LatencyWindow {
 public:
  void add_sample(Time start_time, Time end_time) {
    samples_.push_back({end_time, end_time - start_time});
    while (end_time - samples_.front().timestamp > 1min) {
      samples_.pop_front();
    }
  }

  // Returns percentile `percent`, in milliseconds, of the samples that ended at or after `since`.
  [[nodiscard]] double get_percentile_ms(Time since, std::size_t percent) const {
    std::vector<Time> durations;
    for (const auto& [timestamp, duration] : samples_) {
      if (timestamp >= since) {
        durations.push_back(duration);
      }
    }
    return hearsay::compute_percentile_ms(std::move(durations), percent);
  }

 private:
  struct Sample {
    Time timestamp{};
    Time duration{};
  };

  std::deque<Sample> samples_;
};

}  // namespace hearsay::runtime
