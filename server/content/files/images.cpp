#include "server/content/files/images.h"

#include <cstdint>
#include <cstdlib>

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

namespace hearsay::content {

std::optional<ImageSize> read_image_size(ByteView file) {
  ImageSize size;
  if (WebPGetInfo(file.data(), file.size(), &size.width, &size.height) == 0 &&
      stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &size.width, &size.height,
                            nullptr) == 0) {
    return std::nullopt;
  }
  size.height = std::abs(size.height);  // A top-down BMP stores a negative height.
  return size;
}

Bytes create_placeholder_image(ImageSize size) {
  constexpr int square_pixels = 8;
  Bytes pixels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      pixels.push_back(((x / square_pixels) + (y / square_pixels)) % 2 == 0 ? 96 : 160);
    }
  }

  Bytes file;
  const auto write_bytes = [](void* output, void* data, int length) {
    append_bytes(*static_cast<Bytes*>(output), ByteView{static_cast<const std::uint8_t*>(data),
                                                        static_cast<std::size_t>(length)});
  };
  stbi_write_png_to_func(write_bytes, &file, size.width, size.height, 1, pixels.data(), 0);
  return file;
}

}  // namespace hearsay::content
