#include "server/recording/format/recorder.h"

#include <atomic>
#include <exception>
#include <system_error>

namespace hearsay::recording {
namespace {

// The interval between flushes. A crash loses up to this duration of recording, plus any queued
// writes.
constexpr Ticks flush_interval = 1s;

// The buffer size that triggers an early flush, because compressing a full second of heavy traffic
// would delay a tick.
constexpr std::size_t flush_threshold_bytes = 64 << 10;

}  // namespace

// Queued tasks share ownership of this state, so a recorder can be destroyed without waiting for
// the disk.
struct Recorder::SharedState {
  RecordingDirectory directory;
  // The first I/O error. Written once, before `has_failed` is set.
  std::exception_ptr error;
  std::atomic<bool> has_failed = false;
};

Recorder::Recorder(std::filesystem::path directory, RetentionPolicy retention, Executor executor,
                   std::shared_ptr<const Content> content, const WorldState& world)
    : retention_{retention},
      executor_{std::move(executor)},
      shared_state_{
          std::make_shared<SharedState>(RecordingDirectory{std::move(directory), retention})},
      content_{std::move(content)} {
  begin_file(world);
}

void Recorder::record_batch(std::vector<Input> inputs, const WorldState& world, const Output& out) {
  if (shared_state_->has_failed) {
    std::rethrow_exception(shared_state_->error);
  }
  encoder_.value().record_batch(std::move(inputs), world, out);
  if (world.now - last_flush_tick_ >= flush_interval ||
      encoder_.value().get_buffered_byte_count() >= flush_threshold_bytes) {
    last_flush_tick_ = world.now;
    flush();
  }

  const Ticks file_age = world.now - file_start_tick_;
  if (file_age >= (file_bytes_ >= retention_.rotation_bytes ? retention_.min_file_duration
                                                            : retention_.max_file_duration)) {
    finish(world);
    begin_file(world);
  }
}

void Recorder::update_content(std::shared_ptr<const Content> content) {
  encoder_.value().update_content(*content);
  content_ = std::move(content);
}

void Recorder::finish(const WorldState& world) {
  encoder_.value().finish(world);
  flush();
}

void Recorder::flush() {
  Bytes frame = encoder_.value().drain_bytes();
  const std::size_t size = frame.size();
  file_bytes_ += size;
  post_task(
      [frame = std::move(frame)](RecordingDirectory& directory) { directory.append_frame(frame); },
      size);
}

void Recorder::begin_file(const WorldState& world) {
  Bytes initial_bytes =
      encoder_.emplace(*content_, world, RecordingEncoder::ContentStorage::external).drain_bytes();
  file_bytes_ = initial_bytes.size();
  file_start_tick_ = world.now;
  post_task([content = content_, initial_bytes = std::move(initial_bytes)](
                RecordingDirectory& directory) { directory.begin_file(*content, initial_bytes); },
            file_bytes_);
}

void Recorder::post_task(std::function<void(RecordingDirectory&)> task, std::size_t byte_count) {
  auto run_task = [shared_state = shared_state_, task = std::move(task)] {
    try {
      if (!shared_state->has_failed) {
        task(shared_state->directory);
      }
    } catch (const std::system_error&) {
      shared_state->error = std::current_exception();
      shared_state->has_failed = true;
    }
  };

  if (!executor_) {
    run_task();
  } else if (!executor_(std::move(run_task), byte_count)) {
    throw std::system_error{std::make_error_code(std::errc::timed_out),
                            "the write queue is full because the disk is too slow"};
  }
  if (shared_state_->has_failed) {
    std::rethrow_exception(shared_state_->error);
  }
}

}  // namespace hearsay::recording
