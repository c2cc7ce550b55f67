#pragma once

#include <cmath>

#include "shared/spatial/geometry.h"

namespace hearsay::client {

// Converts between map coordinates and screen pixels.
struct Viewport {
  double x = 0;  // `x` and `y` are the map position at the centre of the screen, in metres.
  double y = 0;
  double pixels_per_metre_x = 1;
  double pixels_per_metre_y = 1;
  Point screen_size;
  HEARSAY_NAMED_FIELDS((x, "x"), (y, "y"), (pixels_per_metre_x, "across"),
                       (pixels_per_metre_y, "down"), (screen_size, "screen"))

  [[nodiscard]] Point to_screen(Point point) const {
    // The position and the camera offset are rounded separately, so that all tiles shift together
    // and none flickers.
    const auto project_axis = [](Millimetres coordinate, double centre, double scale,
                                 int screen_extent) {
      return static_cast<int>(std::lround(coordinate * scale / metre) -
                              std::lround((centre * scale) - (screen_extent / 2.0)));
    };
    return {project_axis(point.x, x, pixels_per_metre_x, screen_size.x),
            project_axis(point.y, y, pixels_per_metre_y, screen_size.y)};
  }

  [[nodiscard]] Box to_screen(Box box) const {
    return {to_screen(box.min_corner), to_screen(box.max_corner)};
  }

  // Returns the area of the map that is on the screen, in millimetres.
  [[nodiscard]] Box get_visible_area() const {
    const auto get_corner = [&](double screen_fraction) {
      return Point{static_cast<Millimetres>(
                       (x + (screen_fraction * screen_size.x / pixels_per_metre_x)) * metre),
                   static_cast<Millimetres>(
                       (y + (screen_fraction * screen_size.y / pixels_per_metre_y)) * metre)};
    };
    return {get_corner(-0.5), get_corner(0.5)};
  }
};

}  // namespace hearsay::client
