#include "protocol/crypto/handshake.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/process.h"

namespace hearsay::test {
namespace {

using protocol::Channel;
using protocol::Handshake;

Bytes parse_hex(const Json::Value& hex) {
  const std::string digits = hex.asString();
  Bytes bytes;
  for (std::size_t index = 0; index < digits.size(); index += 2) {
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(index, 2), nullptr, 16)));
  }
  return bytes;
}

Handshake create_handshake(const Json::Value& test_vector, Handshake::Role role,
                           const std::string& prefix) {
  const auto read_key = [&](const std::string& name) {
    CryptoKey bytes{};
    std::ranges::copy(parse_hex(test_vector[prefix + name]), bytes.begin());
    return bytes;
  };
  return {role, parse_hex(test_vector[prefix + "prologue"]),
          protocol::derive_key_pair(read_key("static")), read_key("ephemeral")};
}

TEST(Handshake, MatchesThePublishedNoiseVector) {
  const auto shared_directory = find_external_test_data();
  if (!shared_directory) {
    GTEST_SKIP() << "HEARSAY_SHARED is not set";
  }
  const Json::Value test_vector =
      parse_json(read_text(*shared_directory / "corpus/noise/xx.json"))["vectors"][0];
  const Json::Value& messages = test_vector["messages"];
  std::array handshakes{create_handshake(test_vector, Handshake::Role::initiator, "init_"),
                        create_handshake(test_vector, Handshake::Role::responder, "resp_")};
  ASSERT_GT(messages.size(), 3);

  for (Json::ArrayIndex message_index = 0; message_index < 3; ++message_index) {
    const Bytes payload = parse_hex(messages[message_index]["payload"]);
    const Bytes ciphertext = handshakes[message_index % 2].write_message(payload).value();
    EXPECT_EQ(to_hex(ciphertext), messages[message_index]["ciphertext"].asString());
    EXPECT_EQ(handshakes[1 - (message_index % 2)].read_message(ciphertext), payload);
  }
  EXPECT_EQ(to_hex(handshakes[0].get_handshake_hash()), test_vector["handshake_hash"].asString());

  std::array ciphers{handshakes[0].derive_ciphers(), handshakes[1].derive_ciphers()};
  for (Json::ArrayIndex message_index = 3; message_index < messages.size(); ++message_index) {
    const Bytes payload = parse_hex(messages[message_index]["payload"]);
    const Bytes ciphertext = ciphers[message_index % 2].send_cipher.encrypt(Channel::play, payload);
    EXPECT_EQ(to_hex(ciphertext), messages[message_index]["ciphertext"].asString());
    EXPECT_EQ(ciphers[1 - (message_index % 2)].receive_cipher.decrypt(Channel::play, ciphertext),
              payload);
  }
}

TEST(Handshake, FailsIfTheProloguesDiffer) {
  const protocol::KeyPair identity = protocol::derive_key_pair(protocol::generate_secret_key());
  Handshake client{Handshake::Role::initiator, to_byte_view("one"), identity};
  Handshake server{Handshake::Role::responder, to_byte_view("two"), identity};

  ASSERT_TRUE(server.read_message(client.write_message({}).value()));

  EXPECT_FALSE(client.read_message(server.write_message({}).value()));
}

TEST(Cipher, AMessageDecryptsOnlyOnceAndOnlyOnItsChannel) {
  const CryptoKey key = protocol::generate_secret_key();
  const Bytes ciphertext = protocol::Cipher{key}.encrypt(Channel::play, to_byte_view("press"));
  protocol::Cipher receiver{key};

  EXPECT_FALSE(receiver.decrypt(Channel::downloads, ciphertext));
  EXPECT_TRUE(receiver.decrypt(Channel::play, ciphertext));
  EXPECT_FALSE(receiver.decrypt(Channel::play, ciphertext));
}

}  // namespace
}  // namespace hearsay::test
