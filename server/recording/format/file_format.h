#pragma once

// A recording consists of the magic bytes followed by frames. Each frame holds its length, the
// bitwise complement of that length, and a compressed sequence of records. The records are, in
// order: a header, optionally the world's files, a checkpoint, the batches with a `ContentDelta`
// before each reload, and optionally a trailer.

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/model/inputs.h"
#include "server/model/world.h"
#include "server/recording/format/digest.h"
#include "server/recording/transcript/transcript.h"
#include "shared/core/binary_serializer.h"

namespace hearsay::recording {

inline constexpr std::string_view magic = "Hearsay recording\n";
inline constexpr std::uint32_t format_version = 5;
// The oldest readable format version. Format 5 only adds fields to format 4.
inline constexpr std::uint32_t min_format_version = 4;
// The maximum decompressed size of a frame. A larger frame is treated as corrupt.
inline constexpr std::size_t max_frame_bytes = 1 << 30;

struct Header {
  std::uint32_t format = format_version;
  std::uint32_t rules_version = 0;
  FileHash content_hash{};
  std::string program_version;
  // The name and version of the custom game server that wrote the recording, if any.
  std::string game;
  HEARSAY_FIELDS(format, rules_version, content_hash, program_version, game)
};

// A player's position after a batch in which the player sent a `Walk` or entered a map.
struct PositionSample {
  AccountId account{};
  Point position;  // The position, in the coordinate system of saved records.
  // The name of the map that the player entered, or empty if the map did not change.
  std::string map;
  HEARSAY_FIELDS(account, position, map)
};

// The exact inputs of one call of `step`, and the data that a replay uses to verify its results.
struct Batch {
  std::vector<Input> inputs;
  Digest digest;
  std::vector<TranscriptLine> transcript;
  std::vector<PositionSample> position_samples;
  HEARSAY_FIELDS(inputs, digest, transcript, position_samples)
};

// The last record of a recording that was closed normally.
struct Trailer {
  Digest digest;  // The digest of every record of the final world state.
  HEARSAY_FIELDS(digest)
};

using Sources = SortedMap<std::string, Bytes>;

// The changes to the world's files at a reload. The next batch starts with a `Reload` input.
struct ContentDelta {
  Sources changed_files;
  std::vector<std::string> removed_files;
  HEARSAY_FIELDS(changed_files, removed_files)
};

using Record = std::variant<Header, WorldState, Batch, Trailer, ContentDelta, Sources>;

// Compresses `records` and prepends the frame header.
Bytes encode_frame(ByteView records);

// Returns the path in `directory` of the file that stores the content with the given `hash`.
std::filesystem::path get_content_path(const std::filesystem::path& directory,
                                       const FileHash& hash);

// Serializes and compresses `sources` for a content file.
Bytes compress_content(const Sources& sources);

// Reads the records of a recording file in order. Throws an error that names the file if it is not
// a recording, is corrupt or has an unsupported format version.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);

  // Reads only the header of the file at `path`, without checking its format version.
  static Header read_header(const std::filesystem::path& path);

  [[nodiscard]] const Header& get_header() const { return header_; }

  // Returns the source files of the recorded content, either embedded in the recording or read from
  // the content file in the same directory.
  Sources load_sources() const;

  // Returns the next record, or nullopt after the last complete record.
  std::optional<Record> read_record();

  // Throws a std::runtime_error whose message is the file's path followed by `reason`.
  [[noreturn]] void fail(std::string_view reason) const;

 private:
  struct HeaderOnly {};
  Reader(const std::filesystem::path& path, HeaderOnly tag);

  std::optional<Bytes> read_bytes(std::size_t byte_count);
  bool read_frame();

  std::filesystem::path path_;
  std::ifstream file_;
  std::uintmax_t remaining_bytes_ = 0;
  Bytes frame_;
  binary::Reader record_reader_{frame_};  // Reads the unread part of `frame_`.
  std::optional<Record> peeked_record_;
  Header header_;
  std::optional<Sources> embedded_sources_;
};

}  // namespace hearsay::recording
