#include "protocol/transport/address.h"

#include <bit>
#include <charconv>

#include <enet/enet.h>
#include <fmt/core.h>

#include "shared/core/strings.h"

namespace hearsay::protocol {

std::optional<Address> parse_address(std::string_view text) {
  const std::size_t colon_index = text.find(':');
  if (colon_index == 0 || colon_index == std::string_view::npos) {
    return std::nullopt;
  }

  Address address{to_lower_case(text.substr(0, colon_index))};
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(&text[colon_index] + 1, last, address.port);
  if (error != std::errc{} || end != last) {
    return std::nullopt;
  }
  return address;
}

std::string validate_address(const std::string& text) {
  return parse_address(text)
             ? ""
             : "write an IPv4 address or a host name, a colon and a port, such as " +
                   std::string{default_address};
}

std::optional<IpRange> parse_ip_range(std::string_view text) {
  const std::size_t slash_index = text.find('/');
  const auto prefix_length =
      slash_index == std::string_view::npos ? 32 : parse_integer(text.substr(slash_index + 1));
  ENetAddress address{};
  if (!prefix_length || *prefix_length < 1 || *prefix_length > 32 ||
      enet_address_set_host_ip(&address, std::string{text.substr(0, slash_index)}.c_str()) != 0) {
    return std::nullopt;
  }

  const std::uint32_t host_mask = (1U << (32 - *prefix_length)) - 1;
  const std::uint32_t first_address = ENET_NET_TO_HOST_32(address.host) & ~host_mask;
  return IpRange{IpAddress{first_address}, IpAddress{first_address | host_mask}};
}

std::string format_ip(IpAddress address) {
  const std::uint32_t bits = std::to_underlying(address);
  return fmt::format("{}.{}.{}.{}", bits >> 24, bits >> 16 & 0xff, bits >> 8 & 0xff, bits & 0xff);
}

std::string format_ip(IpRange range) {
  const int prefix_length =
      std::countl_zero(std::to_underlying(range.first) ^ std::to_underlying(range.last));
  return format_ip(range.first) + (prefix_length < 32 ? fmt::format("/{}", prefix_length) : "");
}

}  // namespace hearsay::protocol
