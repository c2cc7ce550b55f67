#pragma once

// The table of admin commands, which defines the command-line parser, the help text and the
// server's dispatch.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <json/value.h>

#include "server/runtime/admin/request.h"

namespace hearsay::runtime {

struct AdminArgument {
  enum class Kind : std::uint8_t { text, number, key, addresses };

  // The argument's name. Leading dashes denote an option, and brackets an optional positional
  // argument.
  std::string_view name;
  std::string_view summary;
  Kind kind = Kind::text;

  // Returns `name` without its dashes or brackets.
  [[nodiscard]] std::string get_key() const;
  [[nodiscard]] bool is_option() const { return name.starts_with('-'); }
  [[nodiscard]] bool is_required() const { return get_key() == name; }

  // Returns an error message if `text` is not a valid value, or an empty string if it is valid.
  [[nodiscard]] std::string validate_value(const std::string& text) const;
};

// The operations on the server's process that admin commands can use.
struct DaemonControls {
  std::function<Json::Value(Time window)> build_status_report;
  std::function<void(const AdminRequest&)> request_reload;
  std::function<void(DisconnectNotice)> request_stop;
};

// Returns the "problems" member of `reply`, followed by a line with its "error" or "result" member.
std::string format_result_text(const Json::Value& reply);

struct AdminCommand {
  // A handler that runs in the server and acts on the world or the accounts.
  using ServerHandler = void (*)(const AdminRequest&);
  // A handler that runs in the server and acts on the server process.
  using DaemonHandler = void (*)(const AdminRequest&, const DaemonControls&);
  // A handler that runs in the caller's process, so it has the caller's permissions and delays no
  // tick. Acts on the files in `data_path`, and returns the reply or throws.
  using FileHandler = Json::Value (*)(const std::filesystem::path& data_path,
                                      const Json::Value& arguments);

  enum class Effect : std::uint8_t {
    ordinary,
    destructive,   // The command irreversibly discards saved state.
    stops_server,  // The server exits after its reply.
  };

  std::string_view name;
  std::string_view summary;
  std::vector<AdminArgument> arguments;
  std::variant<ServerHandler, DaemonHandler, FileHandler> handler;
  Effect effect = Effect::ordinary;
  // Converts a reply to the text that is printed without --json.
  std::string (*format_reply)(const Json::Value&) = format_result_text;

  [[nodiscard]] bool needs_running_server() const {
    return !std::holds_alternative<FileHandler>(handler);
  }

  // Calls the handler within the server. Rejects `request` if the handler is a `FileHandler`, or is
  // a `DaemonHandler` and `daemon` is null.
  void run(const AdminRequest& request, const DaemonControls* daemon = nullptr) const;
};

// Returns every command, in the order of `hearsay admin --help`.
std::span<const AdminCommand> get_admin_commands();

// Returns the command that `request` names. If the command is unknown or an argument is invalid,
// rejects `request` and returns null.
const AdminCommand* resolve_admin_command(const AdminRequest& request);

// Each function returns one section of the command table, and is defined in the same file as that
// section's handlers.
std::vector<AdminCommand> make_daemon_commands();
std::vector<AdminCommand> make_file_commands();
std::vector<AdminCommand> make_world_commands();
std::vector<AdminCommand> make_account_commands();

}  // namespace hearsay::runtime
