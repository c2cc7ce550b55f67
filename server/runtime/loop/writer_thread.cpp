#include "server/runtime/loop/writer_thread.h"

#include <algorithm>
#include <utility>

#include "shared/core/clock.h"

namespace hearsay::runtime {

void WriterThread::submit(db::Job job) {
  {
    const std::scoped_lock lock{mutex_};
    jobs_.push_back(std::move(job));
  }
  jobs_available_.notify_one();
}

std::vector<db::CommitResult> WriterThread::collect_results() {
  const std::scoped_lock lock{mutex_};
  // Results that were committed before a failure are returned before the failure is rethrown.
  if (failure_ && commit_results_.empty()) {
    std::rethrow_exception(failure_);
  }
  return std::exchange(commit_results_, {});
}

LatencyWindow WriterThread::get_commit_latencies() {
  const std::scoped_lock lock{mutex_};
  return commit_latencies_;
}

void WriterThread::run_loop(const std::stop_token& stop_token) {
  try {
    for (auto jobs = wait_for_jobs(stop_token); !jobs.empty(); jobs = wait_for_jobs(stop_token)) {
      const Time start_time = read_clock();
      std::vector<db::CommitResult> commit_results = store_.commit(jobs);
      {
        const std::scoped_lock lock{mutex_};
        commit_latencies_.add_sample(start_time, read_clock());
        std::ranges::move(commit_results, std::back_inserter(commit_results_));
      }
      on_commit_();
    }
  } catch (...) {
    const std::scoped_lock lock{mutex_};
    failure_ = std::current_exception();
  }
}

std::vector<db::Job> WriterThread::wait_for_jobs(const std::stop_token& stop_token) {
  std::unique_lock lock{mutex_};
  jobs_available_.wait(lock, stop_token, [&] { return !jobs_.empty(); });
  return std::exchange(jobs_, {});
}

}  // namespace hearsay::runtime
