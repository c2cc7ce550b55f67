#include "server/runtime/background_queue.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace hearsay::runtime {

struct BackgroundQueue::State {
  void run_tasks() {
    std::unique_lock lock{mutex};
    while (true) {
      state_changed.wait(lock, [&] { return is_stopping || !tasks.empty(); });
      if (is_stopping) {
        return;
      }
      // A task stays in the queue while it runs, so an empty queue means that every task has
      // finished.
      std::function<void()> task = std::move(tasks.front().first);
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      pending_bytes -= tasks.front().second;
      tasks.pop_front();
      state_changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable state_changed;
  std::deque<std::pair<std::function<void()>, std::size_t>> tasks;
  std::size_t pending_bytes = 0;
  bool is_stopping = false;
};

BackgroundQueue::BackgroundQueue(std::size_t max_pending_bytes)
    : max_pending_bytes_{max_pending_bytes},
      state_{std::make_shared<State>()},
      thread_{&State::run_tasks, state_} {}

BackgroundQueue::~BackgroundQueue() {
  const bool is_idle = wait_until_idle(background_drain_timeout);
  {
    const std::scoped_lock lock{state_->mutex};
    state_->is_stopping = true;
  }
  state_->state_changed.notify_all();
  is_idle ? thread_.join() : thread_.detach();
}

bool BackgroundQueue::try_post(std::function<void()> task, std::size_t byte_count) {
  {
    const std::scoped_lock lock{state_->mutex};
    if (state_->pending_bytes >= max_pending_bytes_) {
      return false;
    }
    state_->pending_bytes += byte_count;
    state_->tasks.emplace_back(std::move(task), byte_count);
  }
  state_->state_changed.notify_all();
  return true;
}

bool BackgroundQueue::wait_until_idle(Time timeout) {
  std::unique_lock lock{state_->mutex};
  return state_->state_changed.wait_for(lock, timeout, [&] { return state_->tasks.empty(); });
}

}  // namespace hearsay::runtime
