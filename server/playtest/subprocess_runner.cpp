#include "server/playtest/subprocess_runner.h"

#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/runtime/child_process.h"
#include "server/runtime/loop/memory_limit.h"
#include "server/sim/scripting/extension.h"
#include "shared/core/files.h"

namespace hearsay::playtest {
namespace {

constexpr int exit_code_exception = 90;
constexpr int exit_code_out_of_memory = 91;

// An in-memory file to which a child process writes its result.
class ResultFile {
 public:
  [[nodiscard]] std::string get_path() const {
    return fmt::format("/proc/self/fd/{}", descriptor_.get());
  }

 private:
  runtime::FileDescriptor descriptor_{memfd_create("hearsay", MFD_CLOEXEC),
                                      "cannot create a job's result file"};
};

// Applies `resource_limits` to this process. `max_megabytes` is in addition to the current size of
// the data segment.
void apply_resource_limits(ResourceLimits resource_limits) {
  runtime::limit_memory_growth(static_cast<std::uint64_t>(resource_limits.max_megabytes) << 20);
  std::set_new_handler([] { _exit(exit_code_out_of_memory); });

  if (const rlimit cpu_limit{static_cast<rlim_t>(resource_limits.max_cpu_seconds),
                             static_cast<rlim_t>(resource_limits.max_cpu_seconds) + 1};
      resource_limits.max_cpu_seconds > 0) {
    setrlimit(RLIMIT_CPU, &cpu_limit);
  }
  const rlimit core_limit{};
  setrlimit(RLIMIT_CORE, &core_limit);
}

// Runs `job` under `resource_limits`, and writes its result or its error to `result_file`. Returns
// the exit code. Called in the child process.
int run_job(const std::function<Bytes()>& job, ResourceLimits resource_limits,
            const ResultFile& result_file) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // NOLINT(cppcoreguidelines-pro-type-vararg)
  apply_resource_limits(resource_limits);

  std::ofstream result_stream{result_file.get_path(), std::ios::binary};
  try {
    result_stream << to_string_view(job());
    return 0;
  } catch (const std::exception& error) {
    result_stream << error.what();
    return exit_code_exception;
  }
}

JobResult to_job_result(int exit_code, Bytes output, ResourceLimits resource_limits) {
  if (exit_code == 0) {
    return output;
  }
  if (exit_code == exit_code_exception) {
    return std::unexpected{std::string{to_string_view(output)}};
  }
  if (exit_code == exit_code_out_of_memory) {
    return std::unexpected{
        fmt::format("it needs over {} MB; if you trust the file, raise --max-megabytes",
                    resource_limits.max_megabytes)};
  }
  if (exit_code == -SIGXCPU) {
    return std::unexpected{
        fmt::format("it needs over {} s; if you trust the file, raise --max-seconds",
                    resource_limits.max_cpu_seconds)};
  }
  return std::unexpected{fmt::format(
      "it could not be played to its end ({}), so the file may be damaged{}",
      exit_code < 0 ? strsignal(-exit_code) : "Failed",
      sim::get_extension().name.empty() ? "" : ", or the game's own code may have a bug")};
}

}  // namespace

std::vector<JobResult> run_in_subprocesses(std::span<const std::function<Bytes()>> jobs,
                                           ResourceLimits resource_limits,
                                           std::size_t max_concurrency) {
  struct ChildProcess {
    std::size_t job_index = 0;
    std::unique_ptr<ResultFile> result_file = std::make_unique<ResultFile>();
  };

  std::vector<JobResult> results(jobs.size());
  std::map<pid_t, ChildProcess> children;
  for (std::size_t next_job_index = 0; next_job_index < jobs.size() || !children.empty();) {
    if (next_job_index < jobs.size() && children.size() < max_concurrency) {
      ChildProcess child{next_job_index++};
      const pid_t pid = runtime::fork_child(
          [&] { return run_job(jobs[child.job_index], resource_limits, *child.result_file); });
      children.emplace(pid, std::move(child));
    } else if (const runtime::ExitStatus status = runtime::wait_for_child(runtime::any_child);
               const auto finished_child = children.extract(status.pid)) {
      results[finished_child.mapped().job_index] = to_job_result(
          status.exit_code, read_file(finished_child.mapped().result_file->get_path()),
          resource_limits);
    }
  }
  return results;
}

}  // namespace hearsay::playtest
