#pragma once

#include <optional>

#include "shared/core/bytes.h"

namespace hearsay::content {

struct ImageSize {
  int width = 0;
  int height = 0;
};

// Returns the image dimensions from the header of `file`, or nullopt if `file` is not PNG, JPEG,
// GIF, BMP or WebP data.
std::optional<ImageSize> read_image_size(ByteView file);

// Returns a PNG-encoded checkerboard image with the dimensions `size`.
Bytes create_placeholder_image(ImageSize size);

}  // namespace hearsay::content
