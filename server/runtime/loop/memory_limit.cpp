#include "server/runtime/loop/memory_limit.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/content/load.h"
#include "server/runtime/child_process.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

namespace fs = std::filesystem;

// An upper bound on the memory that loading uses per byte of source text. The worst case is a
// script of very short lines.
constexpr std::uint64_t max_bytes_per_source_byte = 1000;

// The number of bytes retained from the start of a trial load's output. This prefix suffices
// because the child reports no other error after an out-of-memory error.
constexpr std::size_t max_trial_output_bytes = 8192;

// Returns the number after `key` in a file such as /proc/meminfo, or the file's first number if
// `key` is empty.
std::optional<std::uint64_t> read_statistic(const fs::path& file, std::string_view key = {}) {
  std::ifstream stream{file};
  for (std::string token; !key.empty() && stream >> token && token != key;) {
  }
  std::uint64_t number = 0;
  return stream >> number ? std::optional{number} : std::nullopt;
}

std::uint64_t get_process_bytes(std::string_view key) {
  return read_statistic("/proc/self/status", key).value_or(0) << 10;
}

// Calls `report_usage` with the limit and the usage of each control group that contains the
// process. The usage excludes the page cache, because the kernel can reclaim it.
void visit_control_groups(const auto& report_usage) {
  std::ifstream groups{"/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && !line.contains(":memory:")) {
      continue;
    }
    const fs::path root = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (fs::path group = fs::path{line.substr(line.find('/'))}.relative_path();;
         group = group.parent_path()) {
      const fs::path directory = root / group;
      if (const auto limit =
              read_statistic(directory / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"))) {
        report_usage(*limit,
                     read_statistic(directory / "memory.stat", is_version_2 ? "anon" : "total_rss")
                         .value_or(0));
      }
      if (group.empty()) {
        break;
      }
    }
  }
}

std::uint64_t sum_text_bytes(const fs::path& directory) {
  std::uint64_t total_bytes = 0;
  for (const auto files = content::WorldFiles::create_from_directory(directory);
       const std::string& name : files.get_names()) {
    const content::FileKind kind = content::get_file_kind(name);
    std::error_code error;
    const std::uintmax_t size = fs::file_size(directory / name, error);
    total_bytes +=
        error || kind == content::FileKind::image || kind == content::FileKind::sound ? 0 : size;
  }
  return total_bytes;
}

// Loads `directory` in a child process limited to `max_bytes`. Returns false if the child could not
// start, ran out of memory or crashed. Errors in the world's files are ignored.
bool run_trial_load(const fs::path& directory, std::uint64_t max_bytes) {
  constexpr const char* pipe_error = "cannot create a pipe";
  try {
    std::array pipe_ends{-1, -1};
    const FileDescriptor read_end{pipe2(pipe_ends.data(), O_CLOEXEC) == 0 ? pipe_ends[0] : -1,
                                  pipe_error};
    std::optional<FileDescriptor> write_end{std::in_place, pipe_ends[1], pipe_error};
    const pid_t pid = spawn_child(
        {"/proc/self/exe", "check", "--max-megabytes",
         std::to_string(std::max<std::uint64_t>(max_bytes >> 20, 1)), fs::absolute(directory)},
        {.output = write_end->get(), .error = write_end->get()});
    write_end.reset();

    std::string output;
    while (read_chunk(read_end.get(), output)) {
      output.resize(std::min(output.size(), max_trial_output_bytes));
    }
    return wait_for_child(pid).exit_code >= 0 && !output.contains(content::out_of_memory_message);
  } catch (const std::system_error&) {
    return false;
  }
}

}  // namespace

std::optional<std::uint64_t> get_memory_headroom() {
  const std::uint64_t physical_bytes = read_statistic("/proc/meminfo", "MemTotal:").value_or(0)
                                       << 10;
  std::optional<std::uint64_t> headroom;
  const auto report_usage = [&](std::uint64_t limit, std::uint64_t usage) {
    if (const std::uint64_t remaining_bytes = limit - std::min(limit, usage);
        remaining_bytes < physical_bytes) {
      headroom = std::min(remaining_bytes, headroom.value_or(remaining_bytes));
    }
  };

  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      report_usage(limit.rlim_cur, get_process_bytes(key));
    }
  }
  visit_control_groups(report_usage);
  return headroom;
}

void limit_memory_growth(std::uint64_t bytes) {
  if (rlimit limit{}; getrlimit(RLIMIT_DATA, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, get_process_bytes("VmData:") + bytes);
    setrlimit(RLIMIT_DATA, &limit);
  }
}

bool has_memory_to_load(const fs::path& directory) {
  const auto headroom = get_memory_headroom();
  const std::uint64_t available_bytes = read_statistic("/proc/meminfo", "MemAvailable:").value_or(0)
                                        << 10;

  // A compressed map can expand beyond `max_bytes_per_source_byte`, so the trial load is never
  // skipped if the process has a memory limit.
  if (!headroom && sum_text_bytes(directory) * max_bytes_per_source_byte < available_bytes) {
    return true;
  }
  return run_trial_load(directory,
                        std::min(headroom.value_or(available_bytes), available_bytes) / 4 * 3);
}

}  // namespace hearsay::runtime
