#include "server/session/load_shedder.h"

#include <utility>

namespace hearsay::session {
namespace {

constexpr int healthy_seconds_to_recover = 5;

}  // namespace

bool LoadShedder::record_tick(Time due_time, Time end_time) {
  if (tick_count_++ == 0) {
    window_start_ = end_time - Ticks{1};
  }
  late_tick_count_ += end_time - due_time > late_tick_threshold ? 1 : 0;
  if (end_time - window_start_ < 1s) {
    return false;
  }

  const int tick_count = std::exchange(tick_count_, 0);
  const int late_tick_count = std::exchange(late_tick_count_, 0);
  healthy_seconds_ =
      late_tick_count <= tick_count / 10 && level_ != Level::none ? healthy_seconds_ + 1 : 0;

  const Level previous_level = level_;
  if (late_tick_count > tick_count / 2) {
    level_ = level_ == Level::none ? Level::reduce_distant_motion : Level::defer_joins;
  } else if (healthy_seconds_ == healthy_seconds_to_recover) {
    level_ = level_ == Level::defer_joins ? Level::reduce_distant_motion : Level::none;
    healthy_seconds_ = 0;
  }
  return level_ != previous_level;
}

}  // namespace hearsay::session
