#pragma once

#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "shared/core/reflection.h"
#include "shared/core/units.h"

namespace hearsay {

inline constexpr int minutes_per_day = 24 * 60;

// A time on the world's calendar.
struct TimeOfDay {
  std::int64_t day = 1;  // The 1-based day number.
  int minute = 0;        // Minutes since midnight.
  HEARSAY_NAMED_FIELDS((day, "day"), (minute, "minute"))
};

// Returns the day and minute at `since_first_midnight`, in a world whose days last `day_length`.
inline TimeOfDay compute_time_of_day(Ticks since_first_midnight, Ticks day_length) {
  return {1 + (since_first_midnight / day_length),
          static_cast<int>(since_first_midnight % day_length * minutes_per_day / day_length)};
}

// Formats `minute`, the number of minutes since midnight, as hours and minutes: "08:05".
inline std::string format_time_of_day(int minute) {
  return fmt::format("{:02}:{:02}", minute / 60, minute % 60);
}

}  // namespace hearsay
