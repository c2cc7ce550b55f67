#include "client/core/motion_history.h"

#include <algorithm>
#include <chrono>

namespace hearsay::client {

void MotionHistory::add(const MotionSegment& motion) {
  // The maximum history length, at which the oldest segment is discarded. Without a limit, the
  // history would grow without bound in a client that does not render.
  constexpr std::size_t max_segments = 64;

  std::erase_if(segments_, [&](const MotionSegment& segment) {
    return segment.start_tick >= motion.start_tick;
  });
  if (segments_.size() == max_segments) {
    segments_.erase(segments_.begin());
  }
  segments_.push_back(motion);
}

MotionSegment MotionHistory::get_motion_at(Ticks tick, const CollisionMap& collision_map) const {
  const auto next_segment =
      std::ranges::upper_bound(segments_, tick, {}, &MotionSegment::start_tick);
  MotionSegment motion =
      next_segment == segments_.begin() ? *next_segment : *std::prev(next_segment);
  for (; motion.start_tick < tick && motion.movement.speed_per_tick != 0; ++motion.start_tick) {
    motion.start_position = walk_one_tick(collision_map, motion.start_position, motion.movement);
  }
  motion.start_tick = std::max(motion.start_tick, tick);
  return motion;
}

Pose MotionHistory::sample_pose(Time time, const CollisionMap& collision_map) {
  const auto tick = std::chrono::floor<Ticks>(time);
  const MotionSegment start_motion = get_motion_at(tick, collision_map);
  std::erase_if(segments_, [&](const MotionSegment& segment) {
    return segment.start_tick <= start_motion.start_tick;
  });
  segments_.insert(segments_.begin(), start_motion);

  const Point end_position = get_motion_at(tick + Ticks{1}, collision_map).start_position;
  return {interpolate_point(start_motion.start_position, end_position, (time - tick).count(),
                            Time{Ticks{1}}.count()),
          start_motion.movement};
}

}  // namespace hearsay::client
