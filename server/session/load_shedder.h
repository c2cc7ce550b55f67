#pragma once

#include <cstddef>
#include <cstdint>

#include "shared/core/units.h"

namespace hearsay::session {

// The latency above which a tick counts as late, measured from its due time until its sends
// complete.
inline constexpr Time late_tick_threshold = 25ms;

// During load shedding, one in this many snapshots has the full range.
inline constexpr int snapshots_per_full_snapshot = 3;

// The minimum player count at which joins can be deferred. With fewer players, an overload has
// another cause.
inline constexpr std::size_t min_players_to_defer_joins = 100;

// Selects the load shedding level of an overloaded server. The level rises after each second in
// which most ticks are late, and falls after five seconds in which at most a tenth are late.
class LoadShedder {
 public:
  enum class Level : std::uint8_t { none, reduce_distant_motion, defer_joins };

  // Records a tick that was due at `due_time` and completed at `end_time`. Returns true if the
  // level changed.
  bool record_tick(Time due_time, Time end_time);

  [[nodiscard]] Level get_level() const { return level_; }

 private:
  Level level_ = Level::none;
  Time window_start_{};
  int tick_count_ = 0;  // The number of ticks in the current one-second window.
  int late_tick_count_ = 0;
  int healthy_seconds_ = 0;
};

}  // namespace hearsay::session
