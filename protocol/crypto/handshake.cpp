#include "protocol/crypto/handshake.h"

#include <algorithm>
#include <utility>

#include <sodium.h>

namespace hearsay::protocol {
namespace {

// The Noise protocol name. Its length equals the hash length, so Noise uses the name as the initial
// handshake hash.
constexpr std::string_view noise_protocol_name = "Noise_XX_25519_ChaChaPoly_SHA256";

CryptoKey compute_hmac(const CryptoKey& key, ByteView bytes) {
  CryptoKey mac{};
  crypto_auth_hmacsha256(mac.data(), bytes.data(), bytes.size(), key.data());
  return mac;
}

std::pair<CryptoKey, CryptoKey> derive_hkdf_keys(const CryptoKey& chaining_key,
                                                 ByteView key_material) {
  const CryptoKey pseudorandom_key = compute_hmac(chaining_key, key_material);
  const CryptoKey first_key = compute_hmac(pseudorandom_key, Bytes{1});

  Bytes second_input(first_key.begin(), first_key.end());
  second_input.push_back(2);
  return {first_key, compute_hmac(pseudorandom_key, second_input)};
}

}  // namespace

Handshake::Handshake(Role role, ByteView prologue, const KeyPair& identity,
                     const CryptoKey& ephemeral_secret)
    : role_{role}, identity_{identity}, ephemeral_{derive_key_pair(ephemeral_secret)} {
  std::ranges::copy(noise_protocol_name, hash_.begin());
  chaining_key_ = hash_;
  mix_hash(prologue);
}

std::optional<Bytes> Handshake::write_message(ByteView payload) {
  const int message_number = ++message_count_;
  Bytes message;
  if (message_number <= 2) {
    write_ephemeral(message);
  }
  if (message_number == 2 && !mix_shared_secret(ephemeral_, remote_ephemeral_)) {
    return std::nullopt;
  }
  if (message_number >= 2) {
    encrypt_and_hash(message, identity_.public_key);
    if (!mix_shared_secret(identity_, remote_ephemeral_)) {
      return std::nullopt;
    }
  }
  encrypt_and_hash(message, payload);
  return message;
}

std::optional<Bytes> Handshake::read_message(ByteView message) {
  const int message_number = ++message_count_;
  if (message_number <= 2 && !read_ephemeral(message)) {
    return std::nullopt;
  }
  if (message_number == 2 && !mix_shared_secret(ephemeral_, remote_ephemeral_)) {
    return std::nullopt;
  }
  if (message_number >= 2 &&
      !(read_identity(message) && mix_shared_secret(ephemeral_, remote_identity_))) {
    return std::nullopt;
  }
  return decrypt_and_hash(message);
}

Ciphers Handshake::derive_ciphers() const {
  const auto [initiator_key, responder_key] = derive_hkdf_keys(chaining_key_, {});
  return role_ == Role::initiator ? Ciphers{Cipher{initiator_key}, Cipher{responder_key}}
                                  : Ciphers{Cipher{responder_key}, Cipher{initiator_key}};
}

void Handshake::mix_hash(ByteView bytes) {
  Bytes hash_input(hash_.begin(), hash_.end());
  append_bytes(hash_input, bytes);
  hash_ = compute_sha256(hash_input);
}

bool Handshake::mix_shared_secret(const KeyPair& local_key_pair,
                                  const CryptoKey& remote_public_key) {
  CryptoKey shared_secret{};
  if (crypto_scalarmult(shared_secret.data(), local_key_pair.secret_key.data(),
                        remote_public_key.data()) != 0) {
    return false;
  }
  const auto [chaining_key, key] = derive_hkdf_keys(chaining_key_, shared_secret);
  chaining_key_ = chaining_key;
  cipher_.emplace(key);
  return true;
}

void Handshake::write_ephemeral(Bytes& message) {
  append_bytes(message, ephemeral_.public_key);
  mix_hash(ephemeral_.public_key);
}

void Handshake::encrypt_and_hash(Bytes& message, ByteView plaintext) {
  const Bytes ciphertext = cipher_ ? cipher_->encrypt(Channel::play, plaintext, hash_)
                                   : Bytes(plaintext.begin(), plaintext.end());
  append_bytes(message, ciphertext);
  mix_hash(ciphertext);
}

bool Handshake::read_ephemeral(ByteView& message) {
  if (message.size() < sizeof(CryptoKey)) {
    return false;
  }
  std::ranges::copy(message.first<sizeof(CryptoKey)>(), remote_ephemeral_.begin());
  message = message.subspan(sizeof(CryptoKey));
  mix_hash(remote_ephemeral_);
  return true;
}

bool Handshake::read_identity(ByteView& message) {
  constexpr std::size_t size = sizeof(CryptoKey) + Cipher::tag_bytes;
  const auto key = message.size() < size ? std::nullopt : decrypt_and_hash(message.first(size));
  if (!key) {
    return false;
  }
  std::ranges::copy(*key, remote_identity_.begin());
  message = message.subspan(size);
  return true;
}

std::optional<Bytes> Handshake::decrypt_and_hash(ByteView ciphertext) {
  auto plaintext = cipher_ ? cipher_->decrypt(Channel::play, ciphertext, hash_)
                           : Bytes(ciphertext.begin(), ciphertext.end());
  mix_hash(ciphertext);
  return plaintext;
}

}  // namespace hearsay::protocol
