#include "server/runtime/loop/reload_controller.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "shared/core/clock.h"

namespace hearsay::runtime {
namespace {

// The maximum number of diagnostics logged per reload. `hearsay check` lists all diagnostics.
constexpr std::size_t max_logged_diagnostics = 200;

}  // namespace

ReloadController::ReloadController(boost::asio::io_context& io, Server& server,
                                   session::LogCallback log_callback,
                                   std::filesystem::path world_directory,
                                   const std::filesystem::path& database_path)
    : server_{server},
      log_callback_{std::move(log_callback)},
      world_directory_{std::move(world_directory)},
      reloader_{io, world_directory_, std::filesystem::absolute(database_path)} {}

void ReloadController::log_orphans(std::shared_ptr<const Content> content, Time timeout) {
  reloader_
      .find_orphans(std::move(content), std::bind_front(&ReloadController::log_diagnostic, this))
      .wait_for(timeout);
}

void ReloadController::request_reload(const AdminRequest& request) {
  reloader_.request_reload(std::bind_front(&ReloadController::apply_reload, this, request));
}

void ReloadController::watch_files() {
  const AdminRequest request{server_, log_callback_, {}, [](const Json::Value& /*reply*/) {}};
  reloader_.watch_files(std::bind_front(&ReloadController::apply_reload, this, request));
}

std::shared_ptr<const Content> ReloadController::apply_reload(
    const AdminRequest& request, const content::LoadResult& load_result) {
  Json::Value response;
  const std::string diagnostics_text =
      content::format_diagnostics(load_result.diagnostics, world_directory_);
  response["problems"] = diagnostics_text;

  if (!load_result.content) {
    log_callback_(
        {"reload", "the world has errors, so it was not reloaded", LogEntry::Level::error});
    log_diagnostics(load_result.diagnostics);
    response["error"] = "The world has errors, so nothing was changed.";
    request.send_reply(response);
    return nullptr;
  }
  if (load_result.content->hash == server_.get_content().hash) {
    request.send_success("The world has not changed.", response);
    return nullptr;
  }

  log_diagnostics(load_result.diagnostics);
  auto previous_content = server_.reload_content(load_result.content, read_clock());
  request.commit_change({"reload", fmt::format("and the world was reloaded, with {} warnings",
                                               load_result.diagnostics.size())},
                        "The world was reloaded.", response);
  return previous_content;
}

void ReloadController::log_diagnostics(std::span<const Diagnostic> diagnostics) const {
  for (const Diagnostic& diagnostic :
       diagnostics.first(std::min(diagnostics.size(), max_logged_diagnostics))) {
    log_diagnostic(diagnostic);
  }
}

void ReloadController::log_diagnostic(const Diagnostic& diagnostic) const {
  log_callback_({"problem", to_string(diagnostic.position) + ": " + diagnostic.message,
                 diagnostic.severity == Diagnostic::Severity::error ? LogEntry::Level::error
                                                                    : LogEntry::Level::warning});
}

}  // namespace hearsay::runtime
