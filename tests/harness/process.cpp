#include "tests/harness/process.h"

#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace hearsay::test {
namespace {

constexpr int read_timeout_ms = 120'000;

Arguments concatenate_arguments(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::string get_program_path(const std::string& name) {
  return get_build_directory() / "bin" / name;
}

Process::Process(Arguments arguments) {
  constexpr const char* error_message = "cannot create a child process's standard streams";
  std::array socket_pair{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, socket_pair.data());
  socket_.emplace(socket_pair[0], error_message);
  const runtime::FileDescriptor child_socket{socket_pair[1], error_message};
  const std::string error_path = temporary_directory_.write("errors", "");
  const runtime::FileDescriptor error_file{
      open(error_path.c_str(), O_WRONLY | O_CLOEXEC),  // NOLINT(cppcoreguidelines-pro-type-vararg)
      error_message};
  pid_ = runtime::spawn_child(std::move(arguments),
                              {child_socket.get(), child_socket.get(), error_file.get()});
}

Process::~Process() {
  if (pid_ != 0) {
    send_signal(SIGKILL);
    runtime::wait_for_child(pid_);
  }
}

void Process::write_input(std::string_view text) const {
  send(socket_->get(), text.data(), text.size(), MSG_NOSIGNAL);
}

std::string Process::read_line() {
  while (!output_buffer_.contains('\n')) {
    if (!fill_output_buffer()) {
      throw std::runtime_error{
          "the process closed its output before a complete line; standard error: " +
          read_error_output()};
    }
  }
  std::string line = output_buffer_.substr(0, output_buffer_.find('\n'));
  output_buffer_.erase(0, line.size() + 1);
  return line;
}

void Process::send_signal(int signal_number) const {
  if (pid_ != 0) {
    kill(pid_, signal_number);
  }
}

double Process::get_resident_megabytes() const {
  double page_count = 0;
  std::ifstream{"/proc/" + std::to_string(pid_) + "/statm"} >> page_count >> page_count;
  return page_count * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

ProcessResult Process::wait_for_exit() {
  shutdown(socket_->get(), SHUT_WR);
  while (fill_output_buffer()) {
  }

  const int exit_code = runtime::wait_for_child(std::exchange(pid_, 0)).exit_code;
  return {exit_code, output_buffer_, read_error_output()};
}

bool Process::fill_output_buffer() {
  pollfd poll_request{socket_->get(), POLLIN};
  if (runtime::retry_on_interrupt([&] { return poll(&poll_request, 1, read_timeout_ms); }) != 1) {
    throw std::runtime_error{"timed out waiting for the process's output; standard error: " +
                             read_error_output()};
  }
  return runtime::read_chunk(socket_->get(), output_buffer_);
}

ProcessResult run_process(Arguments arguments, std::string_view input) {
  Process process{std::move(arguments)};
  process.write_input(input);
  return process.wait_for_exit();
}

Json::Value parse_json(const std::string& text) {
  Json::Value value;
  std::istringstream{text} >> value;
  return value;
}

ServerProcess::ServerProcess(const std::string& world_directory, const std::string& data_directory,
                             const Arguments& extra_arguments, const std::string& listen_address,
                             const std::string& program_name)
    : Process{concatenate_arguments({get_program_path(program_name), "serve", world_directory,
                                     "--listen", listen_address, "--data", data_directory},
                                    extra_arguments)},
      address{read_line().substr(std::string_view{"listening on "}.size())} {}

ProcessResult ServerProcess::stop() {
  send_signal(SIGTERM);
  return wait_for_exit();
}

BotProcess::BotProcess(const std::string& address, const std::string& name,
                       const std::string& profile_directory)
    : Process{{get_program_path("hearsay-bot"), address, "--name", name, "--profile",
               profile_directory, "--json"}} {}

Json::Value BotProcess::run_command(const std::string& command) {
  write_input(command + '\n');
  return parse_json(read_line());
}

}  // namespace hearsay::test
