#include "shared/spatial/collision_map.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

namespace hearsay {
namespace {

constexpr Millimetres barrier_cell_size = 8 * metre;

template <class Visitor>
void for_each_barrier_cell(Box box, Visitor visit) {
  for (int row = box.min_corner.y / barrier_cell_size; row <= box.max_corner.y / barrier_cell_size;
       ++row) {
    for (int column = box.min_corner.x / barrier_cell_size;
         column <= box.max_corner.x / barrier_cell_size; ++column) {
      visit(std::pair{row, column});
    }
  }
}

// Returns whether `predicate` holds at half-cell intervals along the segment from `from` to `to`.
template <class Predicate>
bool is_true_along_segment(Point from, Point to, Predicate predicate) {
  const Millimetres length = std::max(std::abs(from.x - to.x), std::abs(from.y - to.y));
  for (Millimetres distance_travelled = 0; distance_travelled < length;
       distance_travelled += CollisionMask::cell_size / 2) {
    if (!predicate(interpolate_point(from, to, distance_travelled, length), distance_travelled)) {
      return false;
    }
  }
  return true;
}

}  // namespace

template <class Predicate>
bool CollisionMap::has_barrier(Box box, Predicate predicate) const {
  bool has_match = false;
  if (!barriers_.empty()) {
    for_each_barrier_cell(box, [&](std::pair<int, int> cell) {
      const auto [first, last] = barriers_.equal_range(cell);
      has_match = has_match || std::any_of(first, last, [&](const auto& entry) {
                    return intersects(entry.second.box, box) && predicate(entry.second);
                  });
    });
  }
  return has_match;
}

bool CollisionMap::set_barrier(const Barrier& barrier, bool is_active) {
  bool has_changed = false;
  for_each_barrier_cell(barrier.box, [&](std::pair<int, int> cell) {
    const auto [first, last] = barriers_.equal_range(cell);
    const auto it =
        std::find_if(first, last, [&](const auto& entry) { return entry.second == barrier; });

    has_changed = (it != last) != is_active;
    if (has_changed && is_active) {
      barriers_.emplace(cell, barrier);
    } else if (has_changed) {
      barriers_.erase(it);
    }
  });
  return has_changed;
}

bool CollisionMap::blocks_movement(Box entered_area, Point body_position) const {
  return intersects_mask(static_collision_->solid, entered_area) ||
         has_barrier(entered_area, [&](const Barrier& barrier) {
           return !intersects(barrier.box, make_centred_box(body_position, body_radius_));
         });
}

bool CollisionMap::can_fit_body(Point position) const {
  const Box body_box = make_centred_box(position, body_radius_);
  return !intersects_mask(static_collision_->solid, body_box) && !has_barrier(body_box);
}

bool CollisionMap::has_barrier(Box box) const {
  return has_barrier(box, [](const Barrier& /*barrier*/) { return true; });
}

bool CollisionMap::can_walk_straight(Point from, Point to) const {
  return is_segment_clear(from, to, from);
}

// Bisects the segment, so that only the sections near a wall are tested at full resolution.
bool CollisionMap::is_segment_clear(Point from, Point to, Point body_position) const {
  const Millimetres length = std::max(std::abs(from.x - to.x), std::abs(from.y - to.y));
  if (length <= barrier_cell_size &&
      !blocks_movement(make_swept_box(from, to, body_radius_), body_position)) {
    return true;
  }
  if (length <= CollisionMask::cell_size / 2) {
    return !blocks_movement(make_centred_box(from, body_radius_), body_position) &&
           !blocks_movement(make_centred_box(to, body_radius_), body_position);
  }
  const Point midpoint = interpolate_point(from, to, 1, 2);
  return is_segment_clear(from, midpoint, body_position) &&
         is_segment_clear(midpoint, to, body_position);
}

bool CollisionMap::can_see(Point viewer, Point target) const {
  const auto blocks_line_of_sight = [&](Box box) {
    return intersects_mask(static_collision_->opaque, box) ||
           has_barrier(box, [&](const Barrier& barrier) {
             return !barrier.is_low && !contains(barrier.box, target);
           });
  };
  if (!blocks_line_of_sight(
          {{std::min(viewer.x, target.x), std::min(viewer.y, target.y)},
           {std::max(viewer.x, target.x) + 1, std::max(viewer.y, target.y) + 1}})) {
    return true;
  }

  // The maximum wall thickness that is ignored around `target`. The value is below one tile, so
  // that a sign is not visible from both sides of a wall.
  constexpr Millimetres max_target_wall_depth = 3 * metre / 4;
  bool is_in_target_wall = true;
  return is_true_along_segment(target, viewer, [&](Point position, Millimetres distance_travelled) {
    const bool is_occluded = blocks_line_of_sight({position, position + Point{1, 1}});
    is_in_target_wall =
        is_in_target_wall && is_occluded && distance_travelled < max_target_wall_depth;
    return !is_occluded || is_in_target_wall;
  });
}

std::optional<Point> find_nearest_point(Point target, Millimetres max_distance,
                                        const std::function<bool(Point)>& is_acceptable) {
  if (is_acceptable(target)) {
    return target;
  }

  constexpr Millimetres spacing = metre / 4;
  const Millimetres max_axis_offset = max_distance / spacing * spacing;
  std::vector<Point> offsets;
  for (Millimetres offset_y = -max_axis_offset; offset_y <= max_axis_offset; offset_y += spacing) {
    for (Millimetres offset_x = -max_axis_offset; offset_x <= max_axis_offset;
         offset_x += spacing) {
      offsets.push_back({offset_x, offset_y});
    }
  }
  std::ranges::sort(offsets, {}, [](Point offset) {
    return std::tuple{compute_dot_product(offset, offset), -offset.y, offset.x};
  });

  const auto it =
      std::ranges::find_if(offsets, [&](Point offset) { return is_acceptable(target + offset); });
  return it == offsets.end() ? std::nullopt : std::optional{target + *it};
}

}  // namespace hearsay
