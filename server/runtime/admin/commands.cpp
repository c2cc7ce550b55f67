#include "server/runtime/admin/commands.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "protocol/transport/address.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {

std::string AdminArgument::get_key() const {
  return std::string{split_string(name, "[]-").front()};
}

std::string AdminArgument::validate_value(const std::string& text) const {
  switch (kind) {
    case Kind::number: {
      const std::int64_t number = parse_integer(text).value_or(0);
      return number >= 1 && number <= max_item_count
                 ? ""
                 : fmt::format("write a whole number from 1 to {}", max_item_count);
    }
    case Kind::key:
      return protocol::parse_key(text) ? "" : "write a key as 64 hexadecimal digits";
    case Kind::addresses:
      return protocol::parse_ip_range(text) ? ""
                                            : "write an address or a block, such as 192.0.2.0/24";
    case Kind::text:
      break;
  }
  return is_printable(text) && text.size() <= max_text_bytes
             ? ""
             : fmt::format("write one line of at most {} bytes", max_text_bytes);
}

std::string format_result_text(const Json::Value& reply) {
  return reply["problems"].asString() + reply.get("error", reply["result"]).asString() + '\n';
}

void AdminCommand::run(const AdminRequest& request, const DaemonControls* daemon) const {
  if (!needs_running_server()) {
    request.send_rejection(
        "That command is run by the `hearsay admin` program, not by the server.");
  } else if (const auto* server_handler = std::get_if<ServerHandler>(&handler)) {
    (*server_handler)(request);
  } else if (daemon != nullptr) {
    std::get<DaemonHandler>(handler)(request, *daemon);
  } else {
    request.send_rejection("That command needs a server that `hearsay serve` started.");
  }
}

std::span<const AdminCommand> get_admin_commands() {
  static const std::vector<AdminCommand> all_commands = [] {
    std::vector<AdminCommand> commands;
    for (const auto make_section :
         {make_daemon_commands, make_file_commands, make_world_commands, make_account_commands}) {
      std::ranges::move(make_section(), std::back_inserter(commands));
    }
    return commands;
  }();
  return all_commands;
}

const AdminCommand* resolve_admin_command(const AdminRequest& request) {
  const auto command =
      std::ranges::find(get_admin_commands(), request["command"], &AdminCommand::name);
  if (command == get_admin_commands().end()) {
    request.send_rejection("Unknown admin command.");
    return nullptr;
  }

  for (const AdminArgument& argument : command->arguments) {
    const std::string text = request[argument.get_key().c_str()];
    if (const std::string error = text.empty() ? "give one" : argument.validate_value(text);
        !error.empty() && (argument.is_required() || !text.empty())) {
      request.send_rejection(fmt::format("For the {}, {}.", argument.get_key(), error));
      return nullptr;
    }
  }
  return &*command;
}

}  // namespace hearsay::runtime
