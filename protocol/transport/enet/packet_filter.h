#pragma once

// Filters each datagram before the server's ENet host processes it. ENet allocates slots and memory
// for any sender and sends replies, so only datagrams that a conforming client would send are
// accepted.

#include <optional>
#include <vector>

#include <enet/enet.h>

#include "shared/core/bytes.h"
#include "shared/core/rate_limiter.h"

namespace hearsay::protocol {

// Datagrams that exceed one of these rate limits are dropped.
// The rate limit for challenges, shared by all unverified senders.
inline constexpr RateLimit challenge_rate{4000, 50us};
// The rate limit for connect commands from one IP address other than 127.0.0.1.
inline constexpr RateLimit connect_rate{100, 50ms};
// The rate limit for one peer's commands, excluding acknowledgements. Each datagram counts as one
// additional command.
inline constexpr RateLimit peer_command_rate{4000, 250us};

// The limits on the out-of-order messages that ENet buffers for one peer. A peer that exceeds
// either limit is disconnected.
inline constexpr std::size_t max_waiting_bytes = 128 << 10;
inline constexpr int max_messages_ahead = 512;

inline constexpr std::size_t min_mtu = 1200;
inline constexpr std::size_t max_mtu = 1400;

// The response to a connect command from an unverified address: an ENet disconnect command whose
// data is the cookie that the client must send in its next connect command.
struct [[gnu::packed]] Challenge {
  enet_uint16 peer;
  ENetProtocolDisconnect disconnect;
};

// Returns the cookie in network byte order, or nullopt if `datagram` is not a Challenge.
std::optional<enet_uint32> parse_cookie(ByteView datagram);

IpAddress to_ip_address(const ENetAddress& address);

class PacketFilter {
 public:
  struct FilterResult {
    enum class Kind : std::uint8_t { accept, drop, challenge, disconnect };

    Kind kind = Kind::drop;
    Challenge challenge{};
    ENetPeer* peer = nullptr;  // The peer to disconnect.
  };

  explicit PacketFilter(const ENetHost& host);

  // Returns the action for the datagram that the host has just received.
  FilterResult filter_datagram(Time now);

 private:
  FilterResult filter_connect(ByteView commands, Time now);
  FilterResult filter_commands(ENetPeer& peer, ByteView commands, Time now);
  [[nodiscard]] enet_uint32 compute_cookie(Time time) const;

  const ENetHost& host_;
  CryptoKey cookie_secret_;
  RateLimiter challenge_limiter_;
  PerAddressRateLimiter connect_limiter_{connect_rate};
  // The command rate limiter of each peer, indexed by peer slot.
  std::vector<RateLimiter> command_limiters_;
};

}  // namespace hearsay::protocol
