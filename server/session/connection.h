#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "protocol/codec/messages.h"
#include "protocol/crypto/handshake.h"
#include "protocol/transport/transport.h"
#include "shared/core/rate_limiter.h"

namespace hearsay::session {

// The per-connection message rate limit, from which chunk requests are exempt. A client that
// exceeds it is disconnected.
inline constexpr RateLimit message_rate{1000, 2ms};

// The number of message bytes that cost one extra unit of `message_rate`. Size is charged because
// the whole message is recorded.
inline constexpr std::size_t bytes_per_rate_unit = 128;

struct Hello : protocol::Hello {
  CryptoKey key{};
};

// The server side of one connection. It decodes a client's bytes into well-formed, authenticated
// messages, and encrypts outgoing messages.
class Connection {
 public:
  using Message = std::variant<std::monostate, Hello, protocol::Request, protocol::ChunkRequest>;

  Connection(protocol::ServerTransport& transport, protocol::PeerId peer)
      : transport_{transport}, peer_{peer} {}

  // Decodes `bytes` from `channel`, using the server's `identity` for the handshake. Returns
  // std::monostate for an intermediate handshake step. An error gives the reason that the caller
  // must close the connection.
  std::expected<Message, std::string> receive(protocol::Channel channel, const Bytes& bytes,
                                              const protocol::KeyPair& identity, Time now);

  [[nodiscard]] protocol::PeerId get_peer_id() const { return peer_; }
  [[nodiscard]] bool is_encrypted() const { return ciphers_.has_value(); }

  // Encrypts and sends a message. Both overloads do nothing until the handshake is complete.
  void send(protocol::Channel channel, ByteView message);
  void send(std::span<const Update> updates);

 private:
  std::expected<Message, std::string> begin_handshake(ByteView bytes,
                                                      const protocol::KeyPair& identity);
  std::expected<Message, std::string> finish_handshake(ByteView bytes);

  protocol::ServerTransport& transport_;
  protocol::PeerId peer_;
  std::unique_ptr<protocol::Handshake> handshake_;
  std::optional<protocol::Ciphers> ciphers_;
  RateLimiter message_limiter_;
};

}  // namespace hearsay::session
