#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "shared/core/units.h"

namespace hearsay::runtime {

// The timeout for draining a queue in its destructor. When it expires, the worker thread is
// detached.
inline constexpr Time background_drain_timeout = 500ms;

// Runs tasks in order on a dedicated thread, for output that can block indefinitely, such as a
// write to a pipe with no reader. The destructor may detach the thread, so a task must own all the
// data that it uses.
class BackgroundQueue {
 public:
  explicit BackgroundQueue(std::size_t max_pending_bytes);
  BackgroundQueue(const BackgroundQueue&) = delete;
  BackgroundQueue& operator=(const BackgroundQueue&) = delete;
  ~BackgroundQueue();

  // Queues `task`, which holds about `byte_count` bytes and must not throw. Returns false and
  // discards `task` if `max_pending_bytes` are already queued. This function is thread-safe.
  bool try_post(std::function<void()> task, std::size_t byte_count);

  // Waits for the queue to become empty. Returns whether every task finished within `timeout`.
  bool wait_until_idle(Time timeout);

 private:
  struct State;

  std::size_t max_pending_bytes_;
  std::shared_ptr<State> state_;
  std::thread thread_;
};

}  // namespace hearsay::runtime
