#pragma once

#include <cstdint>

namespace hearsay::protocol {

// A message channel. Each channel is reliable and ordered, and does not block the other channels.
enum class Channel : std::uint8_t { play, motion, downloads };
inline constexpr int channel_count = 3;

}  // namespace hearsay::protocol
