#include "protocol/crypto/crypto.h"

#include <stdexcept>
#include <utility>

#include <sodium.h>

namespace hearsay::protocol {
namespace {

void initialize_sodium() {
  if (sodium_init() < 0) {
    throw std::runtime_error{"cannot initialize libsodium: sodium_init() failed"};
  }
}

}  // namespace

CryptoKey generate_secret_key() {
  initialize_sodium();
  CryptoKey secret_key{};
  randombytes_buf(secret_key.data(), secret_key.size());
  return secret_key;
}

KeyPair derive_key_pair(const CryptoKey& secret_key) {
  initialize_sodium();
  KeyPair key_pair{secret_key};
  crypto_scalarmult_base(key_pair.public_key.data(), secret_key.data());
  return key_pair;
}

FileHash compute_sha256(ByteView bytes) {
  FileHash hash{};
  crypto_hash_sha256(hash.data(), bytes.data(), bytes.size());
  return hash;
}

std::optional<CryptoKey> parse_key(std::string_view text) {
  CryptoKey key{};
  if (text.size() != 2 * key.size() ||
      sodium_hex2bin(key.data(), key.size(), std::to_address(text.begin()), text.size(), nullptr,
                     nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return key;
}

bool is_same_secret(std::string_view a, std::string_view b) {
  return crypto_verify_32(compute_sha256(to_byte_view(a)).data(),
                          compute_sha256(to_byte_view(b)).data()) == 0;
}

Bytes Cipher::encrypt(Channel channel, ByteView plaintext, ByteView associated_data) {
  Bytes ciphertext(plaintext.size() + tag_bytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(
      ciphertext.data(), nullptr, plaintext.data(), plaintext.size(), associated_data.data(),
      associated_data.size(), nullptr, generate_nonce(channel).data(), key_.data());
  return ciphertext;
}

std::optional<Bytes> Cipher::decrypt(Channel channel, ByteView ciphertext,
                                     ByteView associated_data) {
  if (ciphertext.size() < tag_bytes) {
    return std::nullopt;
  }

  Bytes plaintext(ciphertext.size() - tag_bytes);
  if (crypto_aead_chacha20poly1305_ietf_decrypt(plaintext.data(), nullptr, nullptr,
                                                ciphertext.data(), ciphertext.size(),
                                                associated_data.data(), associated_data.size(),
                                                generate_nonce(channel).data(), key_.data()) != 0) {
    return std::nullopt;
  }
  return plaintext;
}

// Returns the next nonce for `channel`. For `Channel::play`, whose value is 0, the result equals
// the Noise specification's nonce.
std::array<std::uint8_t, 12> Cipher::generate_nonce(Channel channel) {
  std::array<std::uint8_t, 12> nonce{std::to_underlying(channel)};
  const std::uint64_t count = message_counts_[std::to_underlying(channel)]++;
  for (int byte_index = 0; byte_index < 8; ++byte_index) {
    nonce[4 + byte_index] = static_cast<std::uint8_t>(count >> (8 * byte_index));
  }
  return nonce;
}

}  // namespace hearsay::protocol
