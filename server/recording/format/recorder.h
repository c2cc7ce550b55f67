#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/recording/format/encoder.h"
#include "server/recording/format/recording_directory.h"

namespace hearsay::recording {

// Runs `task`, which holds about `byte_count` bytes, after all earlier tasks and possibly on
// another thread. Returns false, without running `task`, if the queue is full.
using Executor = std::function<bool(std::function<void()> task, std::size_t byte_count)>;

// Encodes every batch of a world and passes the frames to a `RecordingDirectory`. After a disk
// error, or if the write queue is full, a call that writes throws a std::system_error.
class Recorder {
 public:
  // If `executor` is empty, files are written on the caller's thread.
  Recorder(std::filesystem::path directory, RetentionPolicy retention, Executor executor,
           std::shared_ptr<const Content> content, const WorldState& world);

  // Records one batch. Call it after each call of `step`, with that call's `inputs` and `out`.
  void record_batch(std::vector<Input> inputs, const WorldState& world, const Output& out);

  // Records a change to `content`. Call it before the step that handles the `Reload` input.
  void update_content(std::shared_ptr<const Content> content);

  // Encodes the trailer for the final state `world`, and calls `flush`.
  void finish(const WorldState& world);

  // Submits all buffered records for writing.
  void flush();

 private:
  struct SharedState;

  void begin_file(const WorldState& world);
  void post_task(std::function<void(RecordingDirectory&)> task, std::size_t byte_count);

  RetentionPolicy retention_;
  Executor executor_;
  std::shared_ptr<SharedState> shared_state_;
  std::shared_ptr<const Content> content_;
  std::optional<RecordingEncoder> encoder_;

  std::uintmax_t file_bytes_ = 0;
  Ticks file_start_tick_{};
  Ticks last_flush_tick_{};
};

}  // namespace hearsay::recording
