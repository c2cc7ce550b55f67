#pragma once

#include <vector>

#include "shared/spatial/movement.h"

namespace hearsay::client {

struct Pose {
  Point position;
  MovementState movement;
};

// The motion segments of one body. Between segments, the client simulates the body's movement.
class MotionHistory {
 public:
  explicit MotionHistory(const MotionSegment& initial_motion) : segments_{initial_motion} {}

  // Appends `motion`, and discards any segment that starts at the same tick or later.
  void add(const MotionSegment& motion);

  // Returns the body's motion at `tick`. Before its first segment, a body is at that segment's
  // start position.
  [[nodiscard]] MotionSegment get_motion_at(Ticks tick, const CollisionMap& collision_map) const;

  // Returns the pose at `time`, interpolated between two ticks, and discards the earlier history.
  Pose sample_pose(Time time, const CollisionMap& collision_map);

 private:
  std::vector<MotionSegment> segments_;  // Sorted oldest first, and never empty.
};

}  // namespace hearsay::client
