#pragma once

// Polygon tests and rasterization, which use the even-odd rule and integer arithmetic.

#include <span>
#include <vector>

#include "shared/spatial/geometry.h"

namespace hearsay {

// Returns the x coordinate of the line through `from` and `to` at `y`. The line must not be
// horizontal.
Millimetres interpolate_x(Point from, Point to, Millimetres y);

// Returns the intervals of the row at `y` that are inside the polygon, from west to east, as boxes
// 1 mm high.
std::vector<Box> find_spans(std::span<const Point> vertices, Millimetres y);

// Rasterizes the part of the polygon within the y range of `bounds` into boxes that are one
// collision cell high.
std::vector<Box> split_into_rows(std::span<const Point> vertices, Box bounds);

bool is_in_polygon(std::span<const Point> vertices, Point point);

// Returns whether `zone` contains `point`. A `Zone` has a bounding box `area`, and a `polygon` that
// is empty if the zone fills that box.
template <class Zone>
bool is_in_zone(const Zone& zone, Point point) {
  return contains(zone.area, point) && (zone.polygon.empty() || is_in_polygon(zone.polygon, point));
}

// Returns boxes that cover `zone`. A polygon is approximated by rows one collision cell high.
template <class Zone>
std::vector<Box> split_into_boxes(const Zone& zone) {
  return zone.polygon.empty() ? std::vector{zone.area} : split_into_rows(zone.polygon, zone.area);
}

}  // namespace hearsay
