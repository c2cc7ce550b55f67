#include "shared/spatial/polygon.h"

#include <algorithm>
#include <cstdint>

#include "shared/spatial/collision_mask.h"

namespace hearsay {
namespace {

template <class Visitor>
void visit_crossings(std::span<const Point> vertices, Millimetres y, Visitor visit) {
  for (Point from = vertices.back(); const Point to : vertices) {
    if ((from.y <= y) != (to.y <= y)) {
      visit(interpolate_x(from, to, y));
    }
    from = to;
  }
}

}  // namespace

Millimetres interpolate_x(Point from, Point to, Millimetres y) {
  return from.x +
         static_cast<Millimetres>(std::int64_t{to.x - from.x} * (y - from.y) / (to.y - from.y));
}

std::vector<Box> find_spans(std::span<const Point> vertices, Millimetres y) {
  std::vector<Millimetres> crossings;
  visit_crossings(vertices, y, [&](Millimetres x) { crossings.push_back(x); });
  std::ranges::sort(crossings);

  std::vector<Box> spans;
  for (std::size_t index = 0; index + 1 < crossings.size(); index += 2) {
    spans.push_back({{crossings[index], y}, {crossings[index + 1], y + 1}});
  }
  return spans;
}

std::vector<Box> split_into_rows(std::span<const Point> vertices, Box bounds) {
  constexpr Millimetres height = CollisionMask::cell_size;
  std::vector<Box> rows;
  for (Millimetres top = std::max(bounds.min_corner.y, 0) / height * height;
       top + (height / 2) < bounds.max_corner.y; top += height) {
    for (const auto& [min_corner, max_corner] : find_spans(vertices, top + (height / 2))) {
      rows.push_back({{min_corner.x, top}, {max_corner.x, top + height}});
    }
  }
  return rows;
}

bool is_in_polygon(std::span<const Point> vertices, Point point) {
  bool is_inside = false;
  visit_crossings(vertices, point.y,
                  [&](Millimetres x) { is_inside = is_inside != (x <= point.x); });
  return is_inside;
}

}  // namespace hearsay
