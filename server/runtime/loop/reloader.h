#pragma once

#include <filesystem>
#include <functional>
#include <future>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include "server/content/load.h"

namespace hearsay::runtime {

// Reloads a world's directory on a worker thread, so that loading delays no tick.
class Reloader {
 public:
  // Called on the event loop's thread with the load result. Returns the content that was replaced,
  // or null.
  using ApplyCallback = std::function<std::shared_ptr<const Content>(const content::LoadResult&)>;

  // Creates a reloader for `directory`. Each successful load result includes a warning for each
  // kind of record in `database_path` that references a definition missing from the new content.
  Reloader(boost::asio::io_context& io, std::filesystem::path directory,
           std::filesystem::path database_path)
      : io_{io}, directory_{std::move(directory)}, database_path_{std::move(database_path)} {}
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;
  ~Reloader();

  // Loads the world in the background, and then calls `apply`.
  void request_reload(ApplyCallback apply);

  // Polls the world's files. Reloads once initially and after each change, when the files have
  // stayed unchanged for one polling interval.
  void watch_files(ApplyCallback apply);

  // Calls `report`, on the worker thread, with a warning for each kind of record that references a
  // definition missing from `content`. The returned future is ready after the last call.
  std::future<void> find_orphans(std::shared_ptr<const Content> content,
                                 std::function<void(const Diagnostic&)> report);

 private:
  [[nodiscard]] std::vector<Diagnostic> read_orphans(const Content& content) const;
  void load_and_apply(const ApplyCallback& apply);
  [[nodiscard]] std::string compute_file_fingerprint() const;

  boost::asio::io_context& io_;
  std::filesystem::path directory_;
  std::filesystem::path database_path_;

  // Only the worker thread accesses these members.
  std::vector<std::string> loaded_file_names_;
  std::string last_fingerprint_;
  std::string loaded_fingerprint_;

  boost::asio::thread_pool worker_{1};
  boost::asio::steady_timer timer_{worker_};
};

}  // namespace hearsay::runtime
