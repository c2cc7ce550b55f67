#pragma once

// Starts child processes, reads their output and waits for them. A system call that a signal
// interrupts is retried.

#include <cerrno>
#include <functional>
#include <string>
#include <vector>

#include <sys/types.h>
#include <unistd.h>

namespace hearsay::runtime {

// Calls `system_call`, retrying while it fails with `EINTR`, and returns its result.
auto retry_on_interrupt(const auto& system_call) {
  auto result = system_call();
  while (result < 0 && errno == EINTR) {
    result = system_call();
  }
  return result;
}

// Owns an open file descriptor, and closes it on destruction.
class FileDescriptor {
 public:
  // Takes ownership of `descriptor`, the result of a system call. If it is negative, throws
  // std::system_error with `errno` and `error_message`.
  FileDescriptor(int descriptor, const char* error_message);
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() { close(descriptor_); }

  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// The descriptors that become a child's standard streams. The defaults are the parent's streams.
struct StandardStreams {
  int input = STDIN_FILENO;
  int output = STDOUT_FILENO;
  int error = STDERR_FILENO;
};

struct ExitStatus {
  pid_t pid = 0;
  // The exit code, or the negated signal number if a signal terminated the process.
  int exit_code = 0;
};

// Makes `wait_for_child` wait for whichever child exits first.
inline constexpr pid_t any_child = -1;

// Starts the program `arguments[0]`, which is looked up in PATH if it contains no slash, and
// returns its process id. Throws std::system_error if it cannot be started.
pid_t spawn_child(std::vector<std::string> arguments, StandardStreams streams = {});

// Forks a child that calls `body` and exits with its result, and returns the child's process id.
// The calling process must have no other thread. Throws std::system_error if the fork fails.
pid_t fork_child(const std::function<int()>& body);

// Blocks until the child `pid` exits, and reaps it. Throws std::system_error if there is no such
// child.
ExitStatus wait_for_child(pid_t pid);

// Blocks until `descriptor` is readable, and appends the next bytes to `output`. Returns false at
// the end of the stream or after an error.
bool read_chunk(int descriptor, std::string& output);

}  // namespace hearsay::runtime
