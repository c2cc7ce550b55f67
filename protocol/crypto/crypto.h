#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "protocol/channel.h"
#include "shared/core/bytes.h"

namespace hearsay::protocol {

struct KeyPair {
  CryptoKey secret_key{};
  CryptoKey public_key{};
};

CryptoKey generate_secret_key();
KeyPair derive_key_pair(const CryptoKey& secret_key);

FileHash compute_sha256(ByteView bytes);

// Parses 64 hexadecimal digits. Returns nullopt if `text` is malformed.
std::optional<CryptoKey> parse_key(std::string_view text);

// Returns whether `a` equals `b`. The comparison takes constant time, to prevent timing attacks.
bool is_same_secret(std::string_view a, std::string_view b);

// ChaCha20-Poly1305 for one direction. The nonce consists of the channel and that channel's message
// count, so a message can be decrypted only once, in order, and on its own channel.
class Cipher {
 public:
  static constexpr std::size_t tag_bytes = 16;

  explicit Cipher(const CryptoKey& key) : key_{key} {}

  Bytes encrypt(Channel channel, ByteView plaintext, ByteView associated_data = {});
  // Returns the plaintext, or nullopt if authentication fails.
  std::optional<Bytes> decrypt(Channel channel, ByteView ciphertext, ByteView associated_data = {});

 private:
  std::array<std::uint8_t, 12> generate_nonce(Channel channel);

  CryptoKey key_;
  std::array<std::uint64_t, channel_count> message_counts_{};
};

struct Ciphers {
  Cipher send_cipher;
  Cipher receive_cipher;
};

}  // namespace hearsay::protocol
