#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "shared/core/ids.h"

namespace hearsay::protocol {

inline constexpr std::string_view default_address = "127.0.0.1:7777";

struct Address {
  std::string host;
  std::uint16_t port = 0;

  [[nodiscard]] std::string to_string() const { return host + ':' + std::to_string(port); }
};

// Parses HOST:PORT. Returns nullopt if `text` is malformed.
std::optional<Address> parse_address(std::string_view text);

// Returns the error message for a malformed HOST:PORT argument, or an empty string if `text` is
// valid.
std::string validate_address(const std::string& text);

// Parses an address such as 192.0.2.7, or a CIDR block such as 192.0.2.0/24. Returns nullopt if
// `text` is malformed.
std::optional<IpRange> parse_ip_range(std::string_view text);

std::string format_ip(IpAddress address);
std::string format_ip(IpRange range);

}  // namespace hearsay::protocol
