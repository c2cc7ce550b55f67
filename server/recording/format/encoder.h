#pragma once

#include <vector>

#include "server/recording/format/file_format.h"

namespace hearsay::recording {

// Encodes the bytes of one recording, from its header to its trailer.
class RecordingEncoder {
 public:
  // Whether the content's source files are stored in a separate file or in the recording.
  enum class ContentStorage : std::uint8_t { external, embedded };

  RecordingEncoder(const Content& content, const WorldState& world, ContentStorage content_storage);

  // Encodes one batch. Call it after each call of `step`, with that call's `inputs` and `out`.
  void record_batch(std::vector<Input> inputs, const WorldState& world, const Output& out);

  // Encodes the difference between `content` and the previous content, which must still be alive.
  // Must be called before the step that handles the `Reload` input.
  void update_content(const Content& content);

  // Encodes the trailer for the final state `world`.
  void finish(const WorldState& world);

  [[nodiscard]] std::size_t get_buffered_byte_count() const { return buffered_records_.size(); }

  // Returns the bytes that were encoded since the last call, to be appended to the file.
  Bytes drain_bytes();

 private:
  const Content* content_;
  Transcriber transcriber_;
  Ticks now_;
  Bytes encoded_frames_;
  Bytes buffered_records_;
};

}  // namespace hearsay::recording
