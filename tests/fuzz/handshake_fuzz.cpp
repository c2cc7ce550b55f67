// Fuzzes the handshake and the server-side connection. The first input byte selects the component
// under test and the number of valid messages to send first. The remaining input is a sequence of
// messages, each preceded by a flags byte and a length byte.

#include <algorithm>
#include <utility>

#include "protocol/codec/protocol_header.h"
#include "protocol/transport/network_simulator.h"
#include "server/session/connection.h"
#include "tests/fuzz/target.h"

namespace hearsay::test {
namespace {

using protocol::Channel;
using protocol::Handshake;

constexpr std::uint8_t connection_mode_flag = 0x80;

struct MessageSpec {
  static constexpr std::uint8_t encrypted_flag = 0x80;
  // If this flag is set, the length byte is in units of 8 bytes.
  static constexpr std::uint8_t long_length_flag = 0x40;

  Channel channel = Channel::play;
  // If true, the valid peer encrypts `bytes`, so that decryption succeeds.
  bool is_encrypted = false;
  Bytes bytes;
};

MessageSpec consume_message_spec(ByteView& remaining_input) {
  const auto consume_bytes = [&](std::size_t count) {
    count = std::min(count, remaining_input.size());
    return std::exchange(remaining_input, remaining_input.subspan(count)).first(count);
  };
  const ByteView header = consume_bytes(2);
  if (header.size() < 2) {
    return {};
  }

  const ByteView bytes = consume_bytes(
      std::size_t{header[1]} << ((header[0] & MessageSpec::long_length_flag) != 0 ? 3 : 0));
  return {static_cast<Channel>((header[0] & 3) % protocol::channel_count),
          (header[0] & MessageSpec::encrypted_flag) != 0, Bytes(bytes.begin(), bytes.end())};
}

const protocol::KeyPair& get_fuzz_identity() {
  static const protocol::KeyPair identity = protocol::derive_key_pair({8});
  return identity;
}

Handshake create_deterministic_handshake(Handshake::Role role) {
  return {role, protocol::protocol_header, get_fuzz_identity(),
          CryptoKey{1, std::to_underlying(role)}};
}

// Runs the three-message handshake, taking each message after the first `valid_message_count` from
// `remaining_input`. The initiator reads the second message, and the responder reads the first and
// third.
void fuzz_handshake_roles(int valid_message_count, ByteView remaining_input) {
  Handshake initiator = create_deterministic_handshake(Handshake::Role::initiator);
  Handshake responder = create_deterministic_handshake(Handshake::Role::responder);

  for (int message_index = 0; message_index < 3; ++message_index) {
    Handshake& writer = message_index == 1 ? responder : initiator;
    Handshake& reader = message_index == 1 ? initiator : responder;
    const MessageSpec spec = message_index < valid_message_count
                                 ? MessageSpec{.is_encrypted = true}
                                 : consume_message_spec(remaining_input);
    const auto message = writer.write_message(spec.is_encrypted ? spec.bytes : Bytes{});
    if (!message) {
      return;
    }

    const auto payload = reader.read_message(spec.is_encrypted ? *message : spec.bytes);
    if (!payload) {
      return;
    }
    check_invariant(!spec.is_encrypted || *payload == spec.bytes,
                    "a payload is read as it was written");
  }
  check_invariant(initiator.get_handshake_hash() == responder.get_handshake_hash(),
                  "both sides of a completed handshake have the same hash");
}

// A server-side connection, paired with a client that can produce validly encrypted messages.
class FuzzedConnection {
 public:
  FuzzedConnection() {
    network_.set_packet_listener(
        [this](const protocol::NetworkSimulator::Packet& packet) { reply_ = packet.event.bytes; });
  }

  // Delivers the message in `spec` to `connection_`. Returns false if the connection must be
  // closed.
  bool send_message(const MessageSpec& spec) {
    const bool was_encrypted = connection_.is_encrypted();
    const auto bytes = spec.is_encrypted ? encrypt_message(spec) : spec.bytes;
    if (!bytes || !connection_.receive(spec.channel, *bytes, get_fuzz_identity(), {})) {
      return false;
    }

    check_invariant(spec.is_encrypted || (!was_encrypted && !connection_.is_encrypted()),
                    "no unencrypted message is accepted after the first handshake message");
    return true;
  }

 private:
  // Connects `client_`, and returns its server-side peer id.
  protocol::PeerId connect_client() {
    client_->connect();
    return server_->poll().at(0).peer;
  }

  std::optional<Bytes> encrypt_message(const MessageSpec& spec) {
    if (ciphers_) {
      return ciphers_->send_cipher.encrypt(spec.channel, spec.bytes);
    }
    if (!handshake_.has_started()) {
      return handshake_.write_message(spec.bytes).transform(protocol::prepend_protocol_header);
    }

    check_invariant(
        handshake_.read_message(ByteView{reply_}.subspan(protocol::protocol_header.size()))
            .has_value(),
        "a valid first handshake message receives a valid reply");
    auto final_message = handshake_.write_message(spec.bytes);
    ciphers_ = handshake_.derive_ciphers();
    return final_message;
  }

  Bytes reply_;
  protocol::NetworkSimulator network_{{}};
  std::unique_ptr<protocol::ServerTransport> server_ = network_.open_server();
  std::unique_ptr<protocol::ClientTransport> client_ = network_.open_client();
  session::Connection connection_{*server_, connect_client()};
  Handshake handshake_ = create_deterministic_handshake(Handshake::Role::initiator);
  std::optional<protocol::Ciphers> ciphers_;
};

void fuzz_connection(int valid_message_count, ByteView remaining_input) {
  FuzzedConnection connection;
  for (int message_index = 0; message_index < valid_message_count; ++message_index) {
    const Bytes payload = message_index == 0 ? Bytes{} : protocol::encode_hello({"ada"});
    check_invariant(connection.send_message({Channel::play, true, payload}),
                    "a valid client is accepted");
  }
  while (!remaining_input.empty() &&
         connection.send_message(consume_message_spec(remaining_input))) {
  }
}

void fuzz_handshake(ByteView input) {
  if (!input.empty()) {
    const auto fuzz_function =
        (input.front() & connection_mode_flag) != 0 ? fuzz_connection : fuzz_handshake_roles;
    fuzz_function((input.front() & 3) % 3, input.subspan(1));
  }
}

std::vector<Bytes> create_handshake_seeds() {
  const Bytes first_message =
      create_deterministic_handshake(Handshake::Role::initiator).write_message({}).value();
  const std::vector<std::pair<std::uint8_t, Bytes>> messages{
      {0, first_message},
      {0, protocol::prepend_protocol_header(first_message)},
      {0, Bytes(100, 9)},
      {MessageSpec::encrypted_flag, protocol::encode_hello({"ada", "fr"})},
      {MessageSpec::encrypted_flag, protocol::encode_request(Press{"mara", "Talk"})},
      {MessageSpec::encrypted_flag, protocol::encode_request(Walk{Ticks{5}, Heading::east})},
      {MessageSpec::encrypted_flag | std::to_underlying(Channel::downloads),
       protocol::encode_chunk_request({})}};

  std::vector<Bytes> seeds;
  for (const int mode_byte :
       {0, 1, 2, connection_mode_flag + 0, connection_mode_flag + 1, connection_mode_flag + 2}) {
    for (const auto& [flags, bytes] : messages) {
      seeds.push_back(
          {static_cast<std::uint8_t>(mode_byte), flags, static_cast<std::uint8_t>(bytes.size())});
      append_bytes(seeds.back(), bytes);
    }
  }
  return seeds;
}

const FuzzTarget handshake_target{"handshake", fuzz_handshake, create_handshake_seeds};

}  // namespace
}  // namespace hearsay::test
