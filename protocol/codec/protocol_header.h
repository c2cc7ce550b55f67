#pragma once

// Each side's first message starts with an unencrypted protocol header, so that a version mismatch
// can be distinguished from tampering. The header is also the handshake's prologue.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <wire_generated.h>

#include "shared/core/bytes.h"

namespace hearsay::protocol {

inline constexpr std::uint8_t version = std::to_underlying(wire::ProtocolVersion::current);

inline constexpr std::array<std::uint8_t, 8> protocol_header{'H', 'e', 'a', 'r',
                                                             's', 'a', 'y', version};

inline Bytes prepend_protocol_header(ByteView payload) {
  Bytes message(protocol_header.begin(), protocol_header.end());
  append_bytes(message, payload);
  return message;
}

// Returns the sender's protocol version, or nullopt if `message` has no Hearsay header.
inline std::optional<std::uint8_t> parse_protocol_version(ByteView message) {
  const std::string_view magic =
      to_string_view(protocol_header).substr(0, protocol_header.size() - 1);
  if (message.size() < protocol_header.size() || !to_string_view(message).starts_with(magic)) {
    return std::nullopt;
  }
  return message[magic.size()];
}

}  // namespace hearsay::protocol
