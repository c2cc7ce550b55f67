#pragma once

// Encodes and decodes messages. A decoder returns nullopt for any malformed input, including input
// that the FlatBuffers verifier accepts.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "shared/messages/client_map.h"
#include "shared/messages/intents.h"
#include "shared/messages/updates.h"

namespace hearsay::protocol {

// The maximum size of a client message. A client that sends a larger message is disconnected.
inline constexpr std::size_t max_client_message_bytes = 1024;
inline constexpr std::uint32_t chunk_bytes = 16 << 10;

// The maximum number of pending chunk requests. A client that exceeds this limit is disconnected.
inline constexpr int max_pending_chunk_requests = 32;

// Requests an immediate SnapshotDelta, and a Synced after all earlier updates have been sent.
struct Sync {};

// Requests an AccountCode, which replaces any earlier code. A RequestResult follows.
struct AccountCodeRequest {};

using Request = std::variant<Intent, Sync, AccountCodeRequest>;

struct ChunkRequest {
  FileHash file{};
  std::uint32_t offset = 0;
  HEARSAY_FIELDS(file, offset)
};

struct Chunk {
  FileHash file{};
  std::uint32_t offset = 0;
  std::uint32_t file_size = 0;
  Bytes bytes;
  HEARSAY_FIELDS(file, offset, file_size, bytes)
};

struct Hello {
  std::string name;
  std::string language;
  std::string password;
  std::string code;
  std::string ticket;
  HEARSAY_FIELDS(name, language, password, code, ticket)
};

Bytes encode_hello(const Hello& hello);
std::optional<Hello> decode_hello(const Bytes& bytes);

Bytes encode_request(const Request& request);
std::optional<Request> decode_request(const Bytes& bytes);

Bytes encode_updates(std::span<const Update> updates);
std::optional<std::vector<Update>> decode_updates(const Bytes& bytes);

Bytes encode_snapshot(const SnapshotDelta& snapshot);
std::optional<SnapshotDelta> decode_snapshot(const Bytes& bytes);
// Decodes only `SnapshotDelta::now` from `bytes`. Returns nullopt if the tick is malformed.
std::optional<SnapshotDelta> decode_snapshot_tick(const Bytes& bytes);

Bytes encode_chunk_request(const ChunkRequest& request);
std::optional<ChunkRequest> decode_chunk_request(const Bytes& bytes);

Bytes encode_chunk(const Chunk& chunk);
std::optional<Chunk> decode_chunk(const Bytes& bytes);

Bytes encode_map(const ClientMap& map);
std::optional<ClientMap> decode_map(const Bytes& bytes);

}  // namespace hearsay::protocol
