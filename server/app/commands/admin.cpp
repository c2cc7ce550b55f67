#include <stdexcept>

#include <fmt/core.h>

#include "client/play/report.h"
#include "server/app/subcommands.h"
#include "server/runtime/admin/client.h"
#include "server/runtime/admin/commands.h"

namespace hearsay::app {

int run_admin_command(const AdminOptions& options) {
  const runtime::AdminCommand& command = *options.command;
  Json::Value arguments;
  for (const auto& [key, text] : options.arguments) {
    arguments[key] = text;
  }

  Json::Value reply;
  try {
    reply =
        runtime::execute_admin_command(command, resolve_settings(options.server).data, arguments);
  } catch (const std::runtime_error& error) {
    if (!options.as_json) {
      throw;
    }
    reply["error"] = error.what();
  }

  fmt::print("{}", options.as_json ? play::to_json_line(reply) : command.format_reply(reply));
  return reply.isObject() && reply.isMember("error") ? 1 : 0;
}

}  // namespace hearsay::app
