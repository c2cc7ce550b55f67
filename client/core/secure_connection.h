#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "client/core/profile.h"
#include "protocol/codec/messages.h"
#include "protocol/crypto/handshake.h"
#include "protocol/transport/transport.h"

namespace hearsay::client {

// The credentials that a server may require in addition to the player's key.
struct Credentials {
  std::string password;
  std::string account_code;

  // Returns the authentication token. Called for each connection, because a token expires within
  // minutes.
  std::function<std::string()> get_auth_token;
};

// Returns a function that rereads the token in `file` on each call, or an empty function if `file`
// is empty.
std::function<std::string()> make_auth_token_reader(const std::string& file);

struct JoinSettings {
  std::string name;
  std::string address;
  // Whether the server's key is pinned. False on loopback, where different worlds reuse one port.
  bool pins_server_key = true;
  bool downloads_assets = false;
  std::string language;  // A language tag, such as "fr".
  Credentials credentials;
  // Whether remote bodies are tracked. That tracking is most of a client's work on a crowded map.
  bool tracks_remote_bodies = true;
};

// Whether the client should reconnect after a disconnect.
enum class RetryPolicy : std::uint8_t {
  allowed,
  never,
  requested_by_server,  // The server requested a retry.
};

// The event that ends a connection, with its reason and retry policy.
struct Disconnect {
  std::string reason;
  RetryPolicy retry = RetryPolicy::allowed;
};

// The client side of one connection. It performs the handshake, then encrypts outgoing messages and
// decrypts incoming ones.
class SecureConnection {
 public:
  using Message = std::variant<Update, SnapshotDelta, protocol::Chunk, Disconnect>;

  SecureConnection(protocol::ClientTransport& transport, Profile& profile,
                   const JoinSettings& settings);
  SecureConnection(const SecureConnection&) = delete;
  SecureConnection& operator=(const SecureConnection&) = delete;
  ~SecureConnection() { transport_.close(); }

  // Advances the handshake and returns the messages received since the last call. If the connection
  // has ended, the last element is a `Disconnect`.
  std::vector<Message> poll();

  // Encrypts and sends a request. A request is dropped if the handshake is not complete.
  void send(const protocol::Request& request);
  void send(const protocol::ChunkRequest& chunk_request);

  [[nodiscard]] Time get_round_trip_time() const { return transport_.get_round_trip_time(); }
  [[nodiscard]] std::uint64_t get_bytes_received() const { return bytes_received_; }

 private:
  std::optional<Disconnect> finish_handshake(ByteView reply);
  bool decrypt_and_decode(protocol::Channel channel, const Bytes& ciphertext,
                          std::vector<Message>& messages);
  void send_encrypted(protocol::Channel channel, ByteView message);

  protocol::ClientTransport& transport_;
  Profile& profile_;
  const JoinSettings& settings_;
  protocol::Handshake handshake_;
  std::optional<protocol::Ciphers> ciphers_;
  std::uint64_t bytes_received_ = 0;
};

}  // namespace hearsay::client
