#pragma once

#include "protocol/crypto/crypto.h"

namespace hearsay::protocol {

// One side of Noise_XX_25519_ChaChaPoly_SHA256. The sides alternately write and read, the
// initiator first. After a call has failed, the handshake must be discarded.
//
//   -> e
//   <- e, ee, s, es
//   -> s, se
class Handshake {
 public:
  enum class Role : std::uint8_t { initiator, responder };

  Handshake(Role role, ByteView prologue, const KeyPair& identity,
            const CryptoKey& ephemeral_secret = generate_secret_key());

  // Returns the next handshake message, which carries `payload`, or nullopt if key agreement fails.
  std::optional<Bytes> write_message(ByteView payload);
  // Returns the payload, or nullopt if `message` is invalid.
  std::optional<Bytes> read_message(ByteView message);

  [[nodiscard]] bool has_started() const { return message_count_ > 0; }
  [[nodiscard]] const CryptoKey& get_remote_identity() const { return remote_identity_; }
  [[nodiscard]] const FileHash& get_handshake_hash() const { return hash_; }

  // Returns the transport ciphers, which apply to all messages after the third handshake message.
  [[nodiscard]] Ciphers derive_ciphers() const;

 private:
  void mix_hash(ByteView bytes);
  bool mix_shared_secret(const KeyPair& local_key_pair, const CryptoKey& remote_public_key);

  void write_ephemeral(Bytes& message);
  void encrypt_and_hash(Bytes& message, ByteView plaintext);
  bool read_ephemeral(ByteView& message);
  bool read_identity(ByteView& message);
  std::optional<Bytes> decrypt_and_hash(ByteView ciphertext);

  Role role_;
  KeyPair identity_;
  KeyPair ephemeral_;
  CryptoKey remote_identity_{};
  CryptoKey remote_ephemeral_{};
  FileHash hash_{};
  CryptoKey chaining_key_{};
  std::optional<Cipher> cipher_;
  int message_count_ = 0;
};

}  // namespace hearsay::protocol
