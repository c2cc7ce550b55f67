#pragma once

#include <filesystem>

#include <json/value.h>

namespace hearsay::runtime {

struct AdminCommand;

// Sends `request`, such as {"command": "status"}, to the server that owns `data_path`, and
// returns the response. A response with an "error" member is a rejection. Throws if no server
// responds.
Json::Value send_admin_request(const std::filesystem::path& data_path, const Json::Value& request);

// Runs `command` with `arguments` on the data directory `data_path`, and returns the response. Runs
// in the server if `command.needs_running_server()`, and otherwise in this process. Throws if no
// server responds or an in-process command fails.
Json::Value execute_admin_command(const AdminCommand& command,
                                  const std::filesystem::path& data_path, Json::Value arguments);

}  // namespace hearsay::runtime
