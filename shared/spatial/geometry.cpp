#include "shared/spatial/geometry.h"

#include <array>
#include <numbers>
#include <utility>

namespace hearsay {
namespace {

constexpr Millimetres unit_length = 1 << 20;

// The sine of each heading, scaled by `unit_length`. The table is computed at compile time from the
// Taylor series, so that no maths library affects the values.
constexpr auto sine_table = [] {
  std::array<Millimetres, heading_count> table{};
  for (int index = 0; index < heading_count / 2; ++index) {
    const double angle = 2 * std::numbers::pi * index / heading_count;
    double sum = 0;
    double term = angle;
    for (int power = 1; power < 40; power += 2) {
      sum += term;
      term *= -angle * angle / ((power + 1) * (power + 2));
    }
    table[index] = (static_cast<Millimetres>(sum * unit_length * 2) + 1) / 2;
    table[index + (heading_count / 2)] = -table[index];
  }
  return table;
}();

Point get_unit_vector(Heading heading) {
  return {sine_table[std::to_underlying(rotate_heading(heading, heading_count / 4))],
          sine_table[std::to_underlying(heading)]};
}

Millimetres scale_unit_component(Millimetres unit_component, Millimetres length) {
  const std::int64_t product = std::int64_t{unit_component} * length;
  const std::int64_t rounding_bias = product < 0 ? -unit_length / 2 : unit_length / 2;
  return static_cast<Millimetres>((product + rounding_bias) / unit_length);
}

}  // namespace

Point compute_offset(Heading heading, Millimetres length) {
  const Point unit_vector = get_unit_vector(heading);
  return {scale_unit_component(unit_vector.x, length), scale_unit_component(unit_vector.y, length)};
}

Heading compute_heading(Point from, Point to) {
  const auto compute_alignment = [&](Heading heading) {
    return compute_dot_product(get_unit_vector(heading), to - from);
  };

  Heading best_heading = Heading::south;
  for (int angle = heading_count / 2; angle > 0; angle /= 2) {
    for (const Heading candidate :
         {rotate_heading(best_heading, angle), rotate_heading(best_heading, -angle)}) {
      if (compute_alignment(candidate) > compute_alignment(best_heading)) {
        best_heading = candidate;
      }
    }
  }
  return best_heading;
}

}  // namespace hearsay
