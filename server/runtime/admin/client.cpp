#include "server/runtime/admin/client.h"

#include <string>
#include <variant>

#include "server/runtime/admin/commands.h"
#include "server/runtime/data_directory.h"

namespace hearsay::runtime {

Json::Value execute_admin_command(const AdminCommand& command,
                                  const std::filesystem::path& data_path, Json::Value arguments) {
  if (!command.needs_running_server()) {
    return std::get<AdminCommand::FileHandler>(command.handler)(data_path, arguments);
  }

  arguments["command"] = std::string{command.name};
  Json::Value reply = send_admin_request(data_path, arguments);

  // Wait until the server unlocks the data directory, so that a shell script can use the files as
  // soon as this command returns.
  if (command.effect == AdminCommand::Effect::stops_server && !reply.isMember("error")) {
    DataDirectory{data_path}.wait_for_lock_release();
  }
  return reply;
}

}  // namespace hearsay::runtime
