#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "server/model/content.h"
#include "shared/core/time_of_day.h"

namespace hearsay {

inline constexpr int minutes_per_hour = 60;
inline constexpr int hours_per_day = minutes_per_day / minutes_per_hour;

// Returns the time since 00:00 on day 1. A world's clock starts at 08:00 on that day.
inline Ticks get_time_since_first_midnight(const Rules& rules, WorldClock clock) {
  return clock.now + clock.calendar_offset + (rules.day_length / 3);
}

// Returns `clock` adjusted to `rules.day_length`, with the same day and time of day.
inline WorldClock apply_day_length(const Rules& rules, WorldClock clock) {
  const Ticks old_length = std::exchange(clock.day_length, rules.day_length);
  if (old_length <= Ticks{}) {
    clock.initial_day_length = rules.day_length;
  } else if (old_length != rules.day_length) {
    // `time_of_day` is rounded up so that the minute never decreases, and is clamped to the same
    // day.
    const Ticks old_time = clock.now + clock.calendar_offset + (old_length / 3);
    const Ticks time_of_day{
        (old_time % old_length * rules.day_length.count() + old_length - Ticks{1}) / old_length};
    clock.calendar_offset = (old_time / old_length * rules.day_length) +
                            std::min(time_of_day, rules.day_length - Ticks{1}) - clock.now -
                            (rules.day_length / 3);
  }
  return clock;
}

// Returns the length of a day in the unit of event times.
inline Ticks get_event_day_length(const Rules& rules, WorldClock clock) {
  return clock.initial_day_length > Ticks{} ? clock.initial_day_length : rules.day_length;
}

// Returns the timestamp for an event at the current time: the value that `clock.now` would have if
// `day_length` had never changed.
inline Ticks get_event_time(const Rules& rules, WorldClock clock) {
  const Ticks time = get_time_since_first_midnight(rules, clock);
  const Ticks event_day_length = get_event_day_length(rules, clock);
  return (time / rules.day_length * event_day_length) +
         Ticks{time % rules.day_length * event_day_length.count() / rules.day_length} -
         (event_day_length / 3);
}

// Returns the 1-based day number of `event_time`.
inline std::int64_t get_event_day(const Rules& rules, WorldClock clock, Ticks event_time) {
  const Ticks event_day_length = get_event_day_length(rules, clock);
  return 1 + ((event_time + (event_day_length / 3)) / event_day_length);
}

// Returns the calendar day and minute of `clock`.
inline TimeOfDay get_time_of_day(const Rules& rules, WorldClock clock) {
  return compute_time_of_day(get_time_since_first_midnight(rules, clock), rules.day_length);
}

// Returns the 1-based number of the current day.
inline std::int64_t get_day_number(const Rules& rules, WorldClock clock) {
  return get_time_of_day(rules, clock).day;
}

// Returns the time from a midnight to the first tick at which the clock has advanced by
// `minute_count` minutes.
inline Ticks get_minute_start(const Rules& rules, std::int64_t minute_count) {
  return ((rules.day_length * minute_count) + Ticks{minutes_per_day - 1}) / minutes_per_day;
}

inline std::int64_t get_day_of_year(const Calendar& calendar, std::int64_t day) {
  return ((day - 1) % calendar.days_in_year) + 1;
}

// Returns the name of the holiday on `day`, or an empty string if there is none.
inline std::string find_holiday(const Calendar& calendar, std::int64_t day) {
  const auto it = std::ranges::find(calendar.holidays, get_day_of_year(calendar, day),
                                    [](const auto& holiday) { return holiday.second.day; });
  return it == calendar.holidays.end() ? "" : it->first;
}

// Returns the weather on `day`. The result is deterministic for `seed` and `day`, so a forecast is
// always correct.
inline std::string compute_weather(const Calendar& calendar, std::uint64_t seed, std::int64_t day) {
  std::int64_t total_weight = 0;
  for (const auto& [weather, weight] : calendar.weather_weights) {
    total_weight += weight;
  }

  std::int64_t remaining_weight =
      Random{compute_stable_hash("weather " + std::to_string(day), seed)}.generate_below(
          total_weight);
  for (const auto& [weather, weight] : calendar.weather_weights) {
    remaining_weight -= weight;
    if (remaining_weight < 0) {
      return weather;
    }
  }
  return {};
}

}  // namespace hearsay
