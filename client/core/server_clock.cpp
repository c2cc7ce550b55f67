#include "client/core/server_clock.h"

#include <algorithm>
#include <utility>

#include "shared/core/limits.h"

namespace hearsay::client {
namespace {

constexpr Time interpolation_delay = 140ms;
constexpr Time sample_lifetime = 4s;
constexpr Time max_gradual_correction = 200ms;  // The largest clock error that is slewed.

Time adjust_clock_towards(Time clock, Time target, Time elapsed) {
  const Time error = target - (clock + elapsed);
  if (std::chrono::abs(error) > max_gradual_correction) {
    return std::max(clock, target);
  }
  return clock + elapsed + std::clamp(error, -elapsed / 10, elapsed / 10);
}

}  // namespace

void ServerClock::add_sample(Ticks server_tick, Time now) {
  // Latency can only delay a message, so the sample with the largest offset is the most accurate.
  const Time offset = server_tick - now;
  std::erase_if(samples_, [&](const Sample& sample) {
    return sample.offset <= offset || now - sample.received_at > sample_lifetime;
  });
  samples_.push_back({now, offset});
}

void ServerClock::advance(Time now, Time round_trip_time) {
  if (samples_.empty()) {
    return;
  }
  const Time latest_server_time = now + samples_.front().offset;
  const Time interpolation_target = latest_server_time - interpolation_delay;
  const Time prediction_target =
      latest_server_time + std::min<Time>(round_trip_time, max_heading_lead / 2);

  const auto previous_time = std::exchange(last_advance_time_, now);
  interpolation_time_ =
      previous_time
          ? adjust_clock_towards(interpolation_time_, interpolation_target, now - *previous_time)
          : interpolation_target;
  prediction_time_ = previous_time ? adjust_clock_towards(prediction_time_, prediction_target,
                                                          now - *previous_time)
                                   : prediction_target;
}

}  // namespace hearsay::client
