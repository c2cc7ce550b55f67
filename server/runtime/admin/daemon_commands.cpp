// The admin commands that act on the server's process.

#include <chrono>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "server/runtime/admin/commands.h"

namespace hearsay::runtime {
namespace {

void show_status(const AdminRequest& request, const DaemonControls& daemon) {
  const std::chrono::seconds window{request.get_arguments().get("seconds", 60).asUInt()};
  request.send_reply(daemon.build_status_report(window));
}

std::string format_status_text(const Json::Value& status) {
  const std::string game = status["game"].asString();
  return (game.empty() ? "" : "game: " + game + '\n') +
         fmt::format(
             "world: {}\nversion: {}\naddress: {}\nmetrics: {}\nplayers: {}\nnpcs: {}\nuptime: {} "
             "s\n"
             "tick p99: {:.1f} ms\nrecording: {}\n",
             status["world"].asString(), status["version"].asString(), status["address"].asString(),
             status["metrics"].isNull() ? "off" : status["metrics"].asString(),
             status["players"].asInt(), status["npcs"].asInt(),
             status["tick"].asInt64() / ticks_per_second, status["tick_p99_ms"].asDouble(),
             status["recording"].asBool() ? "on" : "off");
}

void reload_world(const AdminRequest& request, const DaemonControls& daemon) {
  daemon.request_reload(request);
}

void stop_server(const AdminRequest& request, const DaemonControls& daemon) {
  request.commit_change({"stop", request["reason"]}, "The server is stopping.");
  daemon.request_stop({session::append_reason(phrase::server_stopped, request["reason"]), true});
}

}  // namespace

std::vector<AdminCommand> make_daemon_commands() {
  using enum AdminCommand::Effect;
  return {{"status", "Show the server's status", {}, show_status, ordinary, format_status_text},
          {"reload", "Reload the world's files without disconnecting players", {}, reload_world},
          {"stop",
           "Save everyone and stop",
           {{"[reason]", "The reason that is displayed to players"}},
           stop_server,
           stops_server}};
}

}  // namespace hearsay::runtime
