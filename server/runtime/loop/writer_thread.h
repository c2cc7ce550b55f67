#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "db/writer.h"
#include "server/runtime/observability/latency_window.h"

namespace hearsay::runtime {

// Commits jobs on a dedicated thread, with group commit: jobs that arrive during one commit share
// the next.
class WriterThread final : public db::Writer {
 public:
  // `on_commit` is called on the writer thread whenever new results are available.
  WriterThread(db::Store& store, std::function<void()> on_commit)
      : store_{store},
        on_commit_{std::move(on_commit)},
        thread_{[this](const std::stop_token& stop_token) { run_loop(stop_token); }} {}

  WriterThread(const WriterThread&) = delete;
  WriterThread& operator=(const WriterThread&) = delete;
  ~WriterThread() override { store_.cancel_lock_waits(); }

  void submit(db::Job job) override;
  std::vector<db::CommitResult> collect_results() override;

  [[nodiscard]] LatencyWindow get_commit_latencies();

 private:
  void run_loop(const std::stop_token& stop_token);
  std::vector<db::Job> wait_for_jobs(const std::stop_token& stop_token);

  db::Store& store_;
  std::function<void()> on_commit_;

  std::mutex mutex_;
  std::condition_variable_any jobs_available_;
  std::vector<db::Job> jobs_;
  std::vector<db::CommitResult> commit_results_;
  LatencyWindow commit_latencies_;
  std::exception_ptr failure_;

  // Declared last, so that the thread finishes the remaining jobs before the other members are
  // destroyed.
  std::jthread thread_;
};

}  // namespace hearsay::runtime
