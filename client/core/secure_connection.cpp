#include "client/core/secure_connection.h"

#include <algorithm>

#include "protocol/codec/protocol_header.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::client {

using protocol::Channel;

std::function<std::string()> make_auth_token_reader(const std::string& file) {
  if (file.empty()) {
    return {};
  }
  return [path = make_utf8_path(file)] {
    return std::string{trim_whitespace(strip_byte_order_mark(to_string_view(read_file(path))))};
  };
}

SecureConnection::SecureConnection(protocol::ClientTransport& transport, Profile& profile,
                                   const JoinSettings& settings)
    : transport_{transport},
      profile_{profile},
      settings_{settings},
      handshake_{protocol::Handshake::Role::initiator, protocol::protocol_header,
                 profile.load_identity(settings.name)} {
  transport_.connect();
}

std::vector<SecureConnection::Message> SecureConnection::poll() {
  using enum protocol::TransportEventKind;

  std::vector<Message> messages;
  for (const auto& [kind, channel, bytes] : transport_.poll()) {
    bytes_received_ += bytes.size();
    std::optional<Disconnect> disconnect;
    if (kind == connected) {
      transport_.send(Channel::play, protocol::prepend_protocol_header(
                                         handshake_.write_message({}).value_or(Bytes{})));
    } else if (kind == lost) {
      disconnect = {
          ciphers_ ? phrase::connection_lost
                   : format_phrase(phrase::no_response, {mark_untranslatable(settings_.address)})};
    } else if (!ciphers_) {
      disconnect = finish_handshake(bytes);
    } else if (!decrypt_and_decode(channel, bytes, messages)) {
      disconnect = {phrase::connection_corrupt};
    }

    if (disconnect) {
      messages.emplace_back(*std::move(disconnect));
      break;
    }
  }
  return messages;
}

void SecureConnection::send(const protocol::Request& request) {
  send_encrypted(Channel::play, protocol::encode_request(request));
}

void SecureConnection::send(const protocol::ChunkRequest& chunk_request) {
  send_encrypted(Channel::downloads, protocol::encode_chunk_request(chunk_request));
}

std::optional<Disconnect> SecureConnection::finish_handshake(ByteView reply) {
  const auto version = protocol::parse_protocol_version(reply);
  if (version && *version != protocol::version) {
    return Disconnect{format_phrase(*version > protocol::version ? phrase::client_outdated
                                                                 : phrase::server_outdated,
                                    {std::to_string(*version), std::to_string(protocol::version)}),
                      RetryPolicy::never};
  }
  if (!version || !handshake_.has_started() ||
      !handshake_.read_message(reply.subspan(protocol::protocol_header.size()))) {
    return Disconnect{
        format_phrase(phrase::unknown_protocol, {mark_untranslatable(settings_.address)}),
        RetryPolicy::never};
  }

  // Verify the server's key before the client reveals its identity.
  if (settings_.pins_server_key) {
    if (auto key_check =
            profile_.verify_server_key(settings_.address, handshake_.get_remote_identity());
        !key_check) {
      return Disconnect{std::move(key_check).error(), RetryPolicy::never};
    }
  }

  const auto& [password, account_code, get_auth_token] = settings_.credentials;
  const auto hello = handshake_.write_message(
      protocol::encode_hello({settings_.name, settings_.language, password, account_code,
                              get_auth_token ? get_auth_token() : ""}));
  if (hello && hello->size() > protocol::max_client_message_bytes) {
    return Disconnect{phrase::credentials_too_long, RetryPolicy::never};
  }
  transport_.send(Channel::play, hello.value_or(Bytes{}));
  ciphers_ = handshake_.derive_ciphers();
  return std::nullopt;
}

bool SecureConnection::decrypt_and_decode(Channel channel, const Bytes& ciphertext,
                                          std::vector<Message>& messages) {
  const auto plaintext =
      ciphers_ ? ciphers_->receive_cipher.decrypt(channel, ciphertext) : std::nullopt;
  const auto append_message = [&](auto decoded_message) {
    if (!decoded_message) {
      return false;
    }
    messages.emplace_back(*std::move(decoded_message));
    return true;
  };

  if (channel == Channel::motion) {
    return append_message(plaintext.and_then(settings_.tracks_remote_bodies
                                                 ? protocol::decode_snapshot
                                                 : protocol::decode_snapshot_tick));
  }
  if (channel == Channel::downloads) {
    return append_message(plaintext.and_then(protocol::decode_chunk));
  }
  auto updates = plaintext.and_then(protocol::decode_updates);
  if (updates) {
    std::ranges::move(*updates, std::back_inserter(messages));
  }
  return updates.has_value();
}

void SecureConnection::send_encrypted(Channel channel, ByteView message) {
  if (ciphers_) {
    transport_.send(channel, ciphers_->send_cipher.encrypt(channel, message));
  }
}

}  // namespace hearsay::client
