#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <json/json.h>
#include <sys/types.h>

#include "server/runtime/child_process.h"
#include "shared/core/units.h"
#include "tests/harness/directories.h"

namespace hearsay::test {

using Arguments = std::vector<std::string>;

// Returns the path of the built executable `name`.
std::string get_program_path(const std::string& name);

struct ProcessResult {
  int exit_code = 0;  // The exit code, or the negated number of the terminating signal.
  std::string output;
  std::string error_output;
};

// A child process, which the destructor kills if it is still running. Reading its output throws
// after a timeout of two minutes.
class Process {
 public:
  explicit Process(Arguments arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void write_input(std::string_view text) const;
  std::string read_line();
  void send_signal(int signal_number) const;

  // Closes the process's standard input, waits for it to exit, and returns its exit code and unread
  // output.
  ProcessResult wait_for_exit();

  [[nodiscard]] pid_t get_pid() const { return pid_; }
  [[nodiscard]] double get_resident_megabytes() const;
  [[nodiscard]] std::string read_error_output() const {
    return read_text(temporary_directory_ / "errors");
  }

 private:
  // Appends the next available output to `output_buffer_`. Returns false at the end of the stream.
  bool fill_output_buffer();

  TemporaryDirectory temporary_directory_;
  pid_t pid_ = 0;
  // The socket that is connected to the process's standard input and standard output.
  std::optional<runtime::FileDescriptor> socket_;
  std::string output_buffer_;
};

// Runs the command `arguments` to completion, with `input` as its standard input.
ProcessResult run_process(Arguments arguments, std::string_view input = "");

Json::Value parse_json(const std::string& text);

// A `hearsay serve` process on loopback. The constructor returns once the server is listening.
class ServerProcess : public Process {
 public:
  ServerProcess(const std::string& world_directory, const std::string& data_directory,
                const Arguments& extra_arguments = {},
                const std::string& listen_address = "127.0.0.1:0",
                const std::string& program_name = "hearsay");

  // Sends SIGTERM, and waits for the server to exit.
  ProcessResult stop();

  std::string address;
};

class BotProcess : public Process {
 public:
  BotProcess(const std::string& address, const std::string& name,
             const std::string& profile_directory);

  // Sends the play command `command` to the bot, and returns its JSON response.
  Json::Value run_command(const std::string& command);
};

}  // namespace hearsay::test
