#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/recording/format/file_format.h"
#include "server/recording/replay/adaptive_replayer.h"

namespace hearsay::recording {

// The maximum duration of a recording. A longer recording is treated as corrupt.
inline constexpr Ticks max_recording_duration = 24h;

struct PlaybackHooks {
  std::function<decltype(sim::step)> step = sim::step;

  // The callback that loads the files of a recorded reload. If it is empty, reloads leave the
  // content unchanged.
  std::function<std::shared_ptr<const Content>(Sources)> load_content;
};

// Plays a recording one batch at a time. The constructor and `advance` throw if the file is
// corrupt.
class Playback {
 public:
  // `reader` and `content` must outlive this object.
  Playback(Reader& reader, const Content& content, PlaybackHooks hooks = {});
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() = default;

  // Returns whether the rules and the content match those that were recorded. If they do not, an
  // `AdaptiveReplayer` plays the batches.
  [[nodiscard]] bool is_exact() const { return !adaptive_replayer_; }

  // Plays the next batch. Returns false at the end of the recording.
  bool advance();

  [[nodiscard]] const World& get_world() const { return world_; }
  [[nodiscard]] const Content& get_content() const { return *content_; }
  [[nodiscard]] Ticks get_elapsed_ticks() const { return world_.now - start_tick_; }

  // These accessors return the last recorded batch, and the output and transcript of its replay.
  [[nodiscard]] const Batch& get_batch() const { return batch_; }
  [[nodiscard]] const Output& get_output() const { return out_; }
  [[nodiscard]] const Transcript& get_transcript() const { return transcript_; }

  // Returns the trailer, or nullopt if it has not been reached or the file was truncated.
  [[nodiscard]] const std::optional<Trailer>& get_trailer() const { return trailer_; }

 private:
  void restore_checkpoint(WorldState checkpoint);
  void apply_content_delta(ContentDelta delta);
  void play_batch(Batch batch);

  Reader& reader_;
  const Content* content_;
  PlaybackHooks hooks_;
  std::shared_ptr<const Content> reloaded_content_;
  // The content before the last reload, retained because callers may still reference it.
  std::shared_ptr<const Content> previous_content_;

  World world_;
  Ticks start_tick_{};
  std::optional<AdaptiveReplayer> adaptive_replayer_;
  Transcriber transcriber_{world_};

  Batch batch_;
  Output out_;
  Transcript transcript_;
  std::optional<Trailer> trailer_;
};

}  // namespace hearsay::recording
