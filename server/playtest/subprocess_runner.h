#pragma once

#include <chrono>
#include <expected>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "shared/core/bytes.h"

namespace hearsay::playtest {

// The resource limits of one job. Recordings and scripts are untrusted, so each runs in its own
// process. A job that exceeds a limit is terminated and reported as an error.
struct ResourceLimits {
  int max_cpu_seconds = 600;  // The CPU time limit, or 0 for no limit.
  int max_megabytes = 2048;
};

// A job's output on success. On failure, the exception message or the termination reason.
using JobResult = std::expected<Bytes, std::string>;

// Runs each of `jobs` in a child process under `resource_limits`, at most `max_concurrency` at a
// time, and returns the results in job order. The calling process must be single-threaded, because
// this function forks.
std::vector<JobResult> run_in_subprocesses(std::span<const std::function<Bytes()>> jobs,
                                           ResourceLimits resource_limits,
                                           std::size_t max_concurrency = 1);

}  // namespace hearsay::playtest
