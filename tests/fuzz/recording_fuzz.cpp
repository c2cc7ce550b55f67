// This file defines two fuzz targets. "recording" parses the input and validates its records, and
// "playback" replays the records in the sample town.

#include <sys/mman.h>
#include <unistd.h>

#include "server/content/load.h"
#include "server/recording/format/validation.h"
#include "server/recording/replay/replay.h"
#include "shared/core/files.h"
#include "tests/fuzz/target.h"

namespace hearsay::test {
namespace {

// The value of the first input byte: whether the remaining input is a complete file, or records to
// wrap in a frame. Both are needed because frames are compressed and checksummed.
enum class InputFormat : std::uint8_t { file, records };

// The value of the first input byte of the "playback" target: whether the header has the town's
// content hash. The remaining input is the records after the header.
enum class PlaybackMode : std::uint8_t { exact, adaptive };

constexpr int max_played_batches = 24;
constexpr std::size_t batches_per_seed = 6;

const Content& get_fuzz_town() {
  static const auto town = content::load_world(content::WorldFiles::create_from_directory(
                                                   get_sample_worlds_directory() / "town"))
                               .content;
  return *town;
}

std::filesystem::path write_memory_file(ByteView bytes) {
  static const int descriptor = memfd_create("recording", 0);
  check_invariant(ftruncate(descriptor, 0) == 0 &&
                      pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
                  "the in-memory file is writable");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

Bytes build_recording_file(ByteView records) {
  Bytes file(recording::magic.begin(), recording::magic.end());
  append_bytes(file, recording::encode_frame(records));
  return file;
}

// Calls `consume` with a reader of `bytes`. Returns false if the file is rejected.
bool try_read_recording(void (*consume)(recording::Reader&), ByteView bytes) {
  const std::filesystem::path file = write_memory_file(bytes);
  try {
    recording::Reader reader{file};
    consume(reader);
    return true;
  } catch (const std::runtime_error& error) {
    check_invariant(std::string_view{error.what()}.starts_with(file.string()),
                    "the error message starts with the file's path");
    return false;
  }
}

void check_records(recording::Reader& reader) {
  while (const auto record = reader.read_record()) {
    if (const auto* checkpoint = std::get_if<WorldState>(&*record)) {
      std::ignore = recording::is_valid_checkpoint(*checkpoint);
      std::ignore = recording::has_only_known_entities(get_fuzz_town(), *checkpoint);
    } else if (const auto* batch = std::get_if<recording::Batch>(&*record)) {
      std::ignore = recording::is_valid_batch(*batch);
    }
  }
  std::ignore = reader.load_sources();
}

// Plays up to `max_played_batches` batches from `reader`. Unlike a replay, continues after a digest
// mismatch, because a crafted file can contain correct digests.
void play_batches(recording::Reader& reader) {
  recording::Playback playback{reader, get_fuzz_town()};
  recording::RecordingSummary summary;
  for (int batch_count = 0; batch_count < max_played_batches && playback.advance(); ++batch_count) {
    summary.add_batch(playback.get_batch());
  }
  if (summary.duration == Ticks{}) {
    discard_input();
  }
}

void fuzz_recording(ByteView input) {
  if (!input.empty()) {
    const bool is_complete_file = static_cast<InputFormat>(input.front() % 2) == InputFormat::file;
    try_read_recording(check_records, is_complete_file
                                          ? input.subspan(1)
                                          : ByteView{build_recording_file(input.subspan(1))});
  }
}

void fuzz_playback(ByteView input) {
  if (input.empty()) {
    return;
  }

  const bool is_exact = static_cast<PlaybackMode>(input.front() % 2) == PlaybackMode::exact;
  Bytes records = binary::encode(recording::Record{
      recording::Header{.rules_version = sim::rules_version,
                        .content_hash = is_exact ? get_fuzz_town().hash : FileHash{}}});
  append_bytes(records, input.subspan(1));

  // Discard rejected inputs, so that they do not displace corpus entries that reach the simulation.
  if (!try_read_recording(play_batches, build_recording_file(records))) {
    discard_input();
  }
}

std::filesystem::path get_sample_recording_path() {
  return get_sample_worlds_directory() / "town/tests/ruin.rec";
}

Bytes make_recording_seed(auto mode, ByteView payload) {
  Bytes seed{std::to_underlying(mode)};
  append_bytes(seed, payload);
  return seed;
}

// Returns checkpoints from throughout the sample recording, each followed by up to
// `batches_per_seed` subsequent batches that contain player activity.
std::vector<Bytes> extract_sample_segments() {
  recording::Reader reader{get_sample_recording_path()};
  recording::Playback playback{reader, get_fuzz_town()};

  std::vector<Bytes> segments;
  for (std::size_t batch_count = 0; true;) {
    if (segments.size() * batches_per_seed == batch_count) {
      check_invariant(recording::is_valid_checkpoint(playback.get_world()),
                      "the sample recording's world state is valid");
      segments.push_back(binary::encode(recording::Record{WorldState{playback.get_world()}}));
    }
    if (!playback.advance()) {
      return segments;
    }
    if (playback.get_batch().inputs.size() > 1 || !playback.get_batch().transcript.empty()) {
      binary::write(segments.back(), recording::Record{playback.get_batch()});
      ++batch_count;
    }
  }
}

std::vector<Bytes> create_recording_seeds() {
  const recording::Sources sources{{"world.toml", {'#'}}};
  Bytes records;
  for (const recording::Record& record : std::vector<recording::Record>{
           recording::Header{}, sources, WorldState{}, recording::ContentDelta{sources, {"a.yarn"}},
           recording::Batch{{Reload{}, ResetMap{"ruin"}, RaiseEvent{"stole"}, AdvanceClock{1h},
                             RunCommand{{}, "set", {"$a", 1.0F, true}}}},
           recording::Trailer{}}) {
    binary::write(records, record);
  }

  std::vector<Bytes> seeds{
      make_recording_seed(InputFormat::file, read_file(get_sample_recording_path())),
      make_recording_seed(InputFormat::file, build_recording_file(records)),
      make_recording_seed(InputFormat::records, records)};
  for (const Bytes& segment : extract_sample_segments()) {
    seeds.push_back(make_recording_seed(InputFormat::records,
                                        binary::encode(recording::Record{recording::Header{}})));
    append_bytes(seeds.back(), segment);
  }
  return seeds;
}

std::vector<Bytes> create_playback_seeds() {
  std::vector<Bytes> seeds;
  for (const Bytes& segment : extract_sample_segments()) {
    seeds.push_back(make_recording_seed(PlaybackMode::exact, segment));
    seeds.push_back(make_recording_seed(PlaybackMode::adaptive, segment));
  }
  return seeds;
}

// Replaces exactly one varint in `input` with a random value. Most byte-level mutations would
// misalign all subsequent fields.
void mutate_varint(Bytes& input, Random& random) {
  const auto is_final_byte = [](std::uint8_t byte) { return byte < 0x80; };
  const auto random_position = input.begin() + random.generate_below(std::ssize(input));
  const auto varint_begin =
      std::find_if(std::reverse_iterator{random_position}, input.rend(), is_final_byte).base();
  const auto varint_last = std::find_if(random_position, input.end() - 1, is_final_byte);

  constexpr std::array bit_widths{1, 2, 3, 4, 6, 8, 16, 24, 29, 32, 32, 40, 64, 64};
  const std::uint64_t max_value =
      ~0ULL >> (64 - bit_widths.at(random.generate_below(bit_widths.size())));
  const std::uint64_t decrement =
      random.generate_below(2) == 0 ? random.generate_below(2U) : random.generate_bits();
  const Bytes encoded_number = binary::encode(max_value - (decrement & max_value));
  input.insert(input.erase(varint_begin, varint_last + 1), encoded_number.begin(),
               encoded_number.end());
}

const FuzzTarget recording_target{"recording", fuzz_recording, create_recording_seeds,
                                  mutate_varint};
const FuzzTarget playback_target{"playback", fuzz_playback, create_playback_seeds, mutate_varint};

}  // namespace
}  // namespace hearsay::test
