#pragma once

#include <algorithm>
#include <cstdint>

#include "shared/core/reflection.h"
#include "shared/core/units.h"

namespace hearsay {

// A position on a map, or an offset. `x` increases to the east and `y` to the south.
struct Point {
  Millimetres x = 0;
  Millimetres y = 0;
  HEARSAY_NAMED_FIELDS((x, "x"), (y, "y"))
};

constexpr Point operator+(Point a, Point b) {
  return {a.x + b.x, a.y + b.y};
}

constexpr Point operator-(Point a, Point b) {
  return {a.x - b.x, a.y - b.y};
}

constexpr std::int64_t compute_square(Millimetres length) {
  return std::int64_t{length} * length;
}

constexpr std::int64_t compute_dot_product(Point a, Point b) {
  return (std::int64_t{a.x} * b.x) + (std::int64_t{a.y} * b.y);
}

constexpr std::int64_t compute_distance_squared(Point a, Point b) {
  return compute_dot_product(a - b, a - b);
}

constexpr bool is_within_range(Point a, Point b, Millimetres range) {
  return compute_distance_squared(a, b) <= compute_square(range);
}

// Returns the point at the fraction `numerator / denominator` of the segment from `a` to `b`.
constexpr Point interpolate_point(Point a, Point b, std::int64_t numerator,
                                  std::int64_t denominator) {
  return {a.x + static_cast<Millimetres>((b.x - a.x) * numerator / denominator),
          a.y + static_cast<Millimetres>((b.y - a.y) * numerator / denominator)};
}

// An axis-aligned rectangle. `min_corner` is inclusive and `max_corner` is exclusive.
struct Box {
  Point min_corner;
  Point max_corner;
  HEARSAY_NAMED_FIELDS((min_corner, "low"), (max_corner, "high"))
};

constexpr bool contains(Box box, Point point) {
  return point.x >= box.min_corner.x && point.x < box.max_corner.x && point.y >= box.min_corner.y &&
         point.y < box.max_corner.y;
}

constexpr bool intersects(Box a, Box b) {
  return a.min_corner.x < b.max_corner.x && b.min_corner.x < a.max_corner.x &&
         a.min_corner.y < b.max_corner.y && b.min_corner.y < a.max_corner.y;
}

constexpr Box make_centred_box(Point centre, Millimetres radius) {
  return {centre - Point{radius, radius}, centre + Point{radius, radius}};
}

// Returns the bounding box of a square body of half-width `radius` that moves from `from` to `to`.
// For a diagonal move, the box is larger than the area that the body covers.
constexpr Box make_swept_box(Point from, Point to, Millimetres radius) {
  return {{std::min(from.x, to.x) - radius, std::min(from.y, to.y) - radius},
          {std::max(from.x, to.x) + radius, std::max(from.y, to.y) + radius}};
}

// One of 256 directions, clockwise on the screen.
enum class Heading : std::uint8_t { east = 0, south = 64, west = 128, north = 192 };
inline constexpr int heading_count = 256;

// Returns `heading` rotated clockwise by `angle`, in units of 1/256 of a turn.
constexpr Heading rotate_heading(Heading heading, int angle) {
  return static_cast<Heading>(static_cast<std::uint8_t>(static_cast<int>(heading) + angle));
}

// Returns the shortest clockwise rotation from `from` to `to`, in the range -128 to 127.
constexpr int compute_turn_angle(Heading from, Heading to) {
  const int clockwise_angle = static_cast<int>(rotate_heading(to, -static_cast<int>(from)));
  return clockwise_angle < heading_count / 2 ? clockwise_angle : clockwise_angle - heading_count;
}

// Returns the vector of magnitude `length` in the direction `heading`.
Point compute_offset(Heading heading, Millimetres length);

// Returns the heading that is closest to the direction from `from` to `to`.
Heading compute_heading(Point from, Point to);

}  // namespace hearsay
