#include "server/runtime/child_process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <spawn.h>
#include <sys/wait.h>

namespace hearsay::runtime {
namespace {

// Runs `body` and exits with its result. `noexcept` terminates the child on an exception, which
// must not unwind into the child's copy of the parent's stack.
[[noreturn]] void run_forked_child(const std::function<int()>& body) noexcept {
  const int exit_code = body();
  std::fflush(nullptr);
  _exit(exit_code);
}

}  // namespace

FileDescriptor::FileDescriptor(int descriptor, const char* error_message)
    : descriptor_{descriptor} {
  if (descriptor_ < 0) {
    throw std::system_error{errno, std::generic_category(), error_message};
  }
}

pid_t spawn_child(std::vector<std::string> arguments, StandardStreams streams) {
  std::vector<char*> argument_pointers(arguments.size() + 1);
  std::ranges::transform(arguments, argument_pointers.begin(),
                         [](std::string& argument) { return argument.data(); });
  const std::string& program = arguments.at(0);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [source, target] : {std::pair{streams.input, STDIN_FILENO},
                                       {streams.output, STDOUT_FILENO},
                                       {streams.error, STDERR_FILENO}}) {
    if (source != target) {
      posix_spawn_file_actions_adddup2(&actions, source, target);
    }
  }
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, program.c_str(), &actions, nullptr, argument_pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error{error, std::generic_category(), "cannot run " + program};
  }
  return pid;
}

pid_t fork_child(const std::function<int()>& body) {
  // Flush before forking; otherwise both processes would write the buffered output.
  std::fflush(nullptr);
  const pid_t pid = fork();
  if (pid < 0) {
    throw std::system_error{errno, std::generic_category(), "cannot fork a child process"};
  }
  if (pid == 0) {
    run_forked_child(body);
  }
  return pid;
}

ExitStatus wait_for_child(pid_t pid) {
  int status = 0;
  const pid_t exited_pid = retry_on_interrupt([&] { return waitpid(pid, &status, 0); });
  if (exited_pid < 0) {
    throw std::system_error{errno, std::generic_category(), "cannot wait for a child process"};
  }
  return {exited_pid, WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)};
}

bool read_chunk(int descriptor, std::string& output) {
  std::array<char, 4096> buffer{};
  const ssize_t byte_count =
      retry_on_interrupt([&] { return read(descriptor, buffer.data(), buffer.size()); });
  output.append(buffer.data(), std::max<ssize_t>(byte_count, 0));
  return byte_count > 0;
}

}  // namespace hearsay::runtime
