#pragma once

// The interpreter for play commands, which the bot, `hearsay talk` and the scenario runner share.

#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/core/client.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::play {

// The result of a command: success, or an error message.
using Result = std::expected<void, std::string>;

inline std::unexpected<std::string> make_failure(std::string reason) {
  return std::unexpected{std::move(reason)};
}

// A command that applies a verb to one row of a panel.
struct RowCommand {
  std::string_view usage;
  PanelKind panel_kind;
  PanelVerb verb;
  // If true and the panel is closed, the command opens the panel first and closes it afterwards.
  bool opens_panel = false;

  [[nodiscard]] std::string_view get_name() const { return usage.substr(0, usage.find(' ')); }
};

// Returns the names of all the commands as a list, such as "look, goto, press".
std::string format_command_names();

// Returns the command line that sends `action` to a panel.
std::string format_panel_command(const PanelAction& action);

// Parses play commands and runs them on one client.
class CommandRunner {
 public:
  // `advance_time` is a callback that lets a short interval elapse, updates `client`, and returns
  // the current time.
  CommandRunner(client::Client& client, std::function<Time()> advance_time)
      : client_{client}, advance_time_{std::move(advance_time)} {}

  // Blocks until the client has joined the world. On rejection or timeout, returns the client's
  // status text as the error.
  Result wait_until_joined();

  // Runs the command `line`, and blocks until its result has arrived.
  Result run_command(std::string_view line);

  [[nodiscard]] client::Client& get_client() const { return client_; }

  // An optional callback that returns an entity's position by name, for a caller that has access to
  // entities outside the client's view.
  std::function<std::optional<Point>(const std::string&)> locate_entity;

 private:
  using Tokens = std::span<const std::string_view>;

  // Returns the source text from the first of `arguments` to the last, including the whitespace
  // between them.
  static std::string join_tokens(Tokens arguments) {
    return arguments.empty() ? "" : std::string{arguments.front().begin(), arguments.back().end()};
  }

  struct Command {
    std::string_view name;
    Result (CommandRunner::*handler)(Tokens);
  };
  static std::span<const Command> get_commands();
  friend std::string format_command_names();

  Result run_look(Tokens arguments);
  Result run_goto(Tokens arguments);
  Result run_press(Tokens arguments);
  Result run_choose(Tokens arguments);
  Result run_leave(Tokens arguments);
  Result run_wait(Tokens arguments);
  Result run_drop(Tokens arguments) {
    return run_carried_object_action(arguments, CarriedObjectAction::Operation::drop);
  }
  Result run_split(Tokens arguments) {
    return run_carried_object_action(arguments, CarriedObjectAction::Operation::split);
  }
  Result run_jump(Tokens arguments);

  Result run_attack(Tokens arguments);
  Result run_trade(Tokens arguments);
  Result run_mark(Tokens arguments);
  Result run_code(Tokens arguments);

  Result run_carried_object_action(Tokens arguments, CarriedObjectAction::Operation operation);
  Result open_panel(std::string_view kind, Tokens arguments);
  Result run_row_command(const RowCommand& command, Tokens arguments);
  Result send_intent(Intent intent);
  std::optional<Point> parse_position(Tokens arguments);
  std::optional<Point> find_position(const std::string& name);

  Result walk_to_position(Point target);
  Result walk_to_entity(const std::string& name);
  Result follow_path(std::vector<Point> waypoints, const std::function<bool()>& has_arrived);
  Result wait_for_response();

  // Blocks until `is_done` returns true. Fails if `timeout` expires, or if the connection is lost,
  // after which `get_connection()` must not be called.
  Result wait_until(const std::function<bool()>& is_done, Time timeout);
  Result wait_for_duration(Time duration);
  client::WorldConnection& get_connection() { return *client_.get_connection(); }

  client::Client& client_;
  std::function<Time()> advance_time_;
};

}  // namespace hearsay::play
