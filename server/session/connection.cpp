#include "server/session/connection.h"

#include <fmt/core.h>

#include "protocol/codec/protocol_header.h"

namespace hearsay::session {

using protocol::Channel;

std::expected<Connection::Message, std::string> Connection::receive(
    Channel channel, const Bytes& bytes, const protocol::KeyPair& identity, Time now) {
  if (bytes.size() > protocol::max_client_message_bytes) {
    return std::unexpected{"sent an oversized message"};
  }
  if (channel == Channel::motion || (channel != Channel::play && !ciphers_)) {
    return std::unexpected{"sent a message that is invalid for its channel or session phase"};
  }
  if (!ciphers_) {
    return handshake_ ? finish_handshake(bytes) : begin_handshake(bytes, identity);
  }

  const auto plaintext = ciphers_->receive_cipher.decrypt(channel, bytes);
  if (!plaintext) {
    return std::unexpected{"sent a message that failed authentication"};
  }
  if (channel == Channel::downloads) {
    if (const auto chunk_request = protocol::decode_chunk_request(*plaintext)) {
      return *chunk_request;
    }
  } else if (!message_limiter_.try_acquire(
                 message_rate, now, static_cast<int>(1 + (bytes.size() / bytes_per_rate_unit)))) {
    return std::unexpected{"sent too many messages"};
  } else if (auto request = protocol::decode_request(*plaintext)) {
    return *std::move(request);
  }
  return std::unexpected{"sent a malformed message"};
}

void Connection::send(Channel channel, ByteView message) {
  if (ciphers_) {
    transport_.send(peer_, channel, ciphers_->send_cipher.encrypt(channel, message));
  }
}

void Connection::send(std::span<const Update> updates) {
  send(Channel::play, protocol::encode_updates(updates));
}

std::expected<Connection::Message, std::string> Connection::begin_handshake(
    ByteView bytes, const protocol::KeyPair& identity) {
  const auto version = protocol::parse_protocol_version(bytes);
  if (!version) {
    return std::unexpected{"is not a Hearsay client"};
  }
  if (*version != protocol::version) {
    transport_.send(peer_, Channel::play, protocol::protocol_header);
    return std::unexpected{
        fmt::format("uses protocol version {}, not {}", *version, protocol::version)};
  }

  handshake_ = std::make_unique<protocol::Handshake>(protocol::Handshake::Role::responder,
                                                     protocol::protocol_header, identity);
  const bool is_message_valid =
      handshake_->read_message(bytes.subspan(protocol::protocol_header.size())).has_value();
  const auto reply = is_message_valid ? handshake_->write_message({}) : std::nullopt;
  if (!reply) {
    return std::unexpected{"failed the handshake"};
  }
  transport_.send(peer_, Channel::play, protocol::prepend_protocol_header(*reply));
  return {};
}

std::expected<Connection::Message, std::string> Connection::finish_handshake(ByteView bytes) {
  const auto handshake = std::move(handshake_);
  auto hello = handshake->read_message(bytes).and_then(protocol::decode_hello);
  if (!hello) {
    return std::unexpected{"failed the handshake"};
  }
  ciphers_ = handshake->derive_ciphers();
  return Hello{*std::move(hello), handshake->get_remote_identity()};
}

}  // namespace hearsay::session
