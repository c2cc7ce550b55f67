#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shared/core/bytes.h"
#include "shared/core/reflection.h"

namespace hearsay {

// A rectangle of an image, in pixels. A `width` of 0 selects the entire image.
struct ImageRegion {
  FileHash image{};
  // The RGB colour key: matching pixels are transparent.
  std::optional<std::uint32_t> transparent_colour;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  HEARSAY_NAMED_FIELDS((image, "picture"), (transparent_colour, "clear_colour"), (x, "x"), (y, "y"),
                       (width, "width"), (height, "height"))
};

struct Colour {
  std::uint8_t red = 255;
  std::uint8_t green = 255;
  std::uint8_t blue = 255;
  std::uint8_t alpha = 255;
  HEARSAY_NAMED_FIELDS((red, "red"), (green, "green"), (blue, "blue"), (alpha, "alpha"))
};

// Parses `text` in Tiled's format "#rrggbb" or "#aarrggbb", where "#" is optional. Returns nullopt
// for any other format.
std::optional<Colour> parse_colour(std::string_view text);

}  // namespace hearsay
