#include "shared/messages/image_region.h"

#include <charconv>

namespace hearsay {

std::optional<Colour> parse_colour(std::string_view text) {
  text.remove_prefix(text.starts_with('#') ? 1 : 0);
  std::uint32_t bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, 16);
  if (error != std::errc{} || end != text.data() + text.size() ||
      (text.size() != 6 && text.size() != 8)) {
    return std::nullopt;
  }

  const auto get_channel = [&](int shift) { return static_cast<std::uint8_t>(bits >> shift); };
  return Colour{get_channel(16), get_channel(8), get_channel(0),
                text.size() > 6 ? get_channel(24) : std::uint8_t{255}};
}

}  // namespace hearsay
