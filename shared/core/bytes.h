#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hearsay {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

// The SHA-256 hash of a file, which identifies the file in downloads and in the cache.
using FileHash = std::array<std::uint8_t, 32>;

// A 256-bit key, such as the public or secret key of an X25519 key pair.
using CryptoKey = std::array<std::uint8_t, 32>;

inline ByteView to_byte_view(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view to_string_view(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline void append_bytes(Bytes& destination, ByteView source) {
  destination.insert(destination.end(), source.begin(), source.end());
}

}  // namespace hearsay
