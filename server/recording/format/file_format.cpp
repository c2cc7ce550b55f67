#include "server/recording/format/file_format.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/core.h>

#include "server/sim/scripting/extension.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/compression.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::recording {
namespace {

constexpr std::size_t frame_header_size = 8;

}  // namespace

Bytes encode_frame(ByteView records) {
  const Bytes compressed_bytes = compress(records);
  const std::uint64_t frame_header = compressed_bytes.size() | (~compressed_bytes.size() << 32);

  Bytes frame;
  for (std::size_t byte_index = 0; byte_index < frame_header_size; ++byte_index) {
    frame.push_back(static_cast<std::uint8_t>(frame_header >> (8 * byte_index)));
  }
  append_bytes(frame, compressed_bytes);
  return frame;
}

std::filesystem::path get_content_path(const std::filesystem::path& directory,
                                       const FileHash& hash) {
  return directory / (to_hex(ByteView{hash}.first(8)) + ".content");
}

Bytes compress_content(const Sources& sources) {
  return compress(binary::encode(sources));
}

Reader::Reader(const std::filesystem::path& path, HeaderOnly /*tag*/)
    : path_{path}, file_{path, std::ios::binary} {
  if (!file_ || !std::filesystem::is_regular_file(path)) {
    fail("cannot be read");
  }
  remaining_bytes_ = std::filesystem::file_size(path);
  if (const auto prefix = read_bytes(magic.size()); !prefix || to_string_view(*prefix) != magic) {
    fail("is not a Hearsay recording");
  }

  const auto first_record = read_record();
  if (!first_record || !std::holds_alternative<Header>(*first_record)) {
    fail("is damaged: it has no header");
  }
  header_ = std::get<Header>(*first_record);
}

Header Reader::read_header(const std::filesystem::path& path) {
  return Reader{path, HeaderOnly{}}.get_header();
}

Reader::Reader(const std::filesystem::path& path) : Reader{path, HeaderOnly{}} {
  if (header_.format > format_version) {
    fail(fmt::format("was made by a newer Hearsay, {}; upgrade to replay it",
                     quote_string(header_.program_version)));
  }
  if (header_.format < min_format_version) {
    fail("was made by a build of Hearsay from before its first release, and cannot be read");
  }

  if (!header_.game.empty() && sim::get_extension().name.empty()) {
    fail(fmt::format("was made by a game's own server, {}; use that program",
                     quote_string(header_.game)));
  }

  peeked_record_ = read_record();
  if (auto* sources = peeked_record_ ? std::get_if<Sources>(&*peeked_record_) : nullptr) {
    embedded_sources_ = std::move(*sources);
    peeked_record_.reset();
  }
}

Sources Reader::load_sources() const {
  if (embedded_sources_) {
    return *embedded_sources_;
  }

  const std::filesystem::path file = get_content_path(path_.parent_path(), header_.content_hash);
  if (!std::filesystem::exists(file)) {
    fail(fmt::format("needs its content, {}; copy that too, or name the world with --world",
                     file.string()));
  }
  try {
    return binary::decode<Sources>(decompress(read_file(file), max_frame_bytes).value_or(Bytes{}));
  } catch (const binary::DecodeError&) {
    fail(fmt::format("needs its content, and {} is damaged", file.string()));
  }
}

std::optional<Record> Reader::read_record() {
  if (peeked_record_) {
    return std::exchange(peeked_record_, std::nullopt);
  }
  while (record_reader_.is_at_end()) {
    if (!read_frame()) {
      return std::nullopt;
    }
  }

  try {
    return record_reader_.read<Record>();
  } catch (const binary::DecodeError&) {
    fail("is damaged, or was made by a newer Hearsay");
  }
}

void Reader::fail(std::string_view reason) const {
  throw std::runtime_error{fmt::format("{} {}", path_.string(), reason)};
}

std::optional<Bytes> Reader::read_bytes(std::size_t byte_count) {
  if (byte_count > remaining_bytes_) {
    return std::nullopt;
  }
  remaining_bytes_ -= byte_count;
  Bytes bytes(byte_count);
  if (!file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    fail("cannot be read");
  }
  return bytes;
}

bool Reader::read_frame() {
  const auto header_bytes = read_bytes(frame_header_size);
  if (!header_bytes) {
    return false;
  }
  std::uint64_t frame_header = 0;
  for (std::size_t byte_index = 0; byte_index < frame_header_size; ++byte_index) {
    frame_header |= std::uint64_t{(*header_bytes)[byte_index]} << (8 * byte_index);
  }

  // The complement of the length distinguishes a corrupt length from a truncated file.
  const auto length = static_cast<std::uint32_t>(frame_header);
  if (length != static_cast<std::uint32_t>(~frame_header >> 32)) {
    fail("is damaged: a frame's length does not match its complement");
  }
  const auto compressed_bytes = read_bytes(length);
  if (!compressed_bytes) {
    remaining_bytes_ = 0;
    return false;
  }
  auto decompressed_bytes = decompress(*compressed_bytes, max_frame_bytes);
  if (!decompressed_bytes) {
    fail("is damaged: a frame cannot be decompressed");
  }
  frame_ = *std::move(decompressed_bytes);
  record_reader_ = binary::Reader{frame_};
  return true;
}

}  // namespace hearsay::recording
