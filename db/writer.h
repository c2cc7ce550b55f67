#pragma once

#include <utility>

#include "db/sqlite/store.h"

namespace hearsay::db {

// Submits jobs to a store, and returns one CommitResult for each job, in order.
class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  virtual void submit(Job job) = 0;

  // Returns the results of the jobs committed so far, without blocking. Throws if a commit has
  // failed.
  virtual std::vector<CommitResult> collect_results() = 0;
};

// A Writer for in-process worlds, which commits on the caller's thread in `collect_results`.
class InlineWriter final : public Writer {
 public:
  explicit InlineWriter(Store& store) : store_{store} {}

  void submit(Job job) override { jobs_.push_back(std::move(job)); }

  std::vector<CommitResult> collect_results() override {
    if (is_stalled || jobs_.empty()) {
      return {};
    }
    return store_.commit(std::exchange(jobs_, {}));
  }

  bool is_stalled = false;  // Simulates a slow disk: no job is committed while this is set.

 private:
  Store& store_;
  std::vector<Job> jobs_;
};

}  // namespace hearsay::db
