#include "server/runtime/child_process.h"

#include <array>
#include <csignal>
#include <system_error>

#include <gtest/gtest.h>
#include <sys/time.h>

namespace hearsay::test {
namespace {

int run_shell_command(const std::string& command) {
  return runtime::wait_for_child(runtime::spawn_child({"sh", "-c", command})).exit_code;
}

// Blocks in a read from standard input until a signal handler supplies one byte. Returns 0 if the
// read returns that byte.
int read_across_a_signal() {
  std::array pipe_ends{-1, -1};
  if (pipe(pipe_ends.data()) != 0) {
    return 2;
  }
  dup2(pipe_ends[0], STDIN_FILENO);
  dup2(pipe_ends[1], STDOUT_FILENO);

  struct sigaction action{};  // Without SA_RESTART, the signal makes the read fail with EINTR.
  action.sa_handler = [](int /*signal_number*/) {
    [[maybe_unused]] const ssize_t byte_count = write(STDOUT_FILENO, "x", 1);
  };
  sigaction(SIGALRM, &action, nullptr);
  const itimerval timer{.it_value = {.tv_usec = 20'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);

  std::string output;
  return runtime::read_chunk(STDIN_FILENO, output) && output == "x" ? 0 : 1;
}

TEST(ChildProcesses, TheExitStatusIsTheExitCodeOrTheNegatedSignal) {
  EXPECT_EQ(run_shell_command("exit 3"), 3);
  EXPECT_EQ(run_shell_command("kill -KILL $$"), -SIGKILL);
}

TEST(ChildProcesses, AMissingProgramThrows) {
  EXPECT_THROW(runtime::spawn_child({"/nonexistent/program"}), std::system_error);
}

TEST(ChildProcesses, AReadIsRetriedAfterASignal) {
  EXPECT_EQ(runtime::wait_for_child(runtime::fork_child(read_across_a_signal)).exit_code, 0);
}

}  // namespace
}  // namespace hearsay::test
