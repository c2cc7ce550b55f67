#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include <boost/asio/io_context.hpp>

#include "server/runtime/admin/request.h"
#include "server/runtime/loop/reloader.h"
#include "server/runtime/loop/server.h"

namespace hearsay::runtime {

// Applies the content that a `Reloader` loads to the running server, and reports its diagnostics.
class ReloadController {
 public:
  ReloadController(boost::asio::io_context& io, Server& server, session::LogCallback log_callback,
                   std::filesystem::path world_directory,
                   const std::filesystem::path& database_path);

  // Logs a warning for each kind of saved record that references a definition missing from
  // `content`. Blocks for at most `timeout`, after which the search continues in the background.
  void log_orphans(std::shared_ptr<const Content> content, Time timeout);

  // Reloads the world in the background, and then replies to `request`.
  void request_reload(const AdminRequest& request);

  // Reloads the world whenever its files change.
  void watch_files();

 private:
  // Switches the server to the content of `load_result` if it is valid and has changed, and replies
  // to `request`. Returns the content that was replaced, or null.
  std::shared_ptr<const Content> apply_reload(const AdminRequest& request,
                                              const content::LoadResult& load_result);
  void log_diagnostics(std::span<const Diagnostic> diagnostics) const;
  void log_diagnostic(const Diagnostic& diagnostic) const;

  Server& server_;
  session::LogCallback log_callback_;
  std::filesystem::path world_directory_;
  Reloader reloader_;  // Declared last, because its thread calls `log_callback_`.
};

}  // namespace hearsay::runtime
