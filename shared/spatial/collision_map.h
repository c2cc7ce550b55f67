#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "shared/spatial/collision_mask.h"

namespace hearsay {

// A dynamic obstacle, such as a gate. A barrier with `is_low` set does not block line of sight.
struct Barrier {
  Box box;
  bool is_low = false;
  HEARSAY_NAMED_FIELDS((box, "box"), (is_low, "is_low"))
};

// Answers collision queries for one map, from its static collision and its active barriers. The
// `StaticCollision` must outlive this object.
class CollisionMap {
 public:
  CollisionMap(const StaticCollision& static_collision, Millimetres body_radius)
      : static_collision_{&static_collision}, body_radius_{body_radius} {}

  // Activates or deactivates `barrier`. Returns false if its state already matched `is_active`.
  bool set_barrier(const Barrier& barrier, bool is_active);

  [[nodiscard]] Millimetres get_body_radius() const { return body_radius_; }

  // Returns whether a wall or barrier in `entered_area` blocks the body at `body_position`. A
  // barrier that already overlaps the body is ignored, so that the body can leave the barrier.
  [[nodiscard]] bool blocks_movement(Box entered_area, Point body_position) const;
  // Returns whether a body at `position` would overlap no wall and no barrier.
  [[nodiscard]] bool can_fit_body(Point position) const;
  [[nodiscard]] bool has_barrier(Box box) const;
  [[nodiscard]] bool can_walk_straight(Point from, Point to) const;

  // A faster, conservative version of `can_walk_straight`, which may return false for a diagonal
  // segment close to a wall.
  [[nodiscard]] bool can_sweep(Point from, Point to) const {
    return !blocks_movement(make_swept_box(from, to, body_radius_), from);
  }

  // Returns whether `viewer` has line of sight to `target`. A wall that contains `target` is
  // ignored to a depth of 3/4 of a tile, so that a sign can be mounted on a wall.
  [[nodiscard]] bool can_see(Point viewer, Point target) const;

 private:
  template <class Predicate>
  [[nodiscard]] bool has_barrier(Box box, Predicate predicate) const;

  [[nodiscard]] bool is_segment_clear(Point from, Point to, Point body_position) const;

  const StaticCollision* static_collision_;
  Millimetres body_radius_;
  // The active barriers, keyed by every grid cell that each barrier overlaps.
  std::multimap<std::pair<int, int>, Barrier> barriers_;
};

// Returns the point nearest to `target` that satisfies `is_acceptable`, or nullopt. The search
// covers a quarter-metre grid, up to `max_distance` away on each axis. Ties are broken towards the
// south.
std::optional<Point> find_nearest_point(Point target, Millimetres max_distance,
                                        const std::function<bool(Point)>& is_acceptable);

}  // namespace hearsay
