#include "server/runtime/loop/reloader.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <boost/asio/packaged_task.hpp>
#include <boost/asio/post.hpp>
#include <fmt/core.h>

#include "server/runtime/loop/memory_limit.h"
#include "server/runtime/loop/orphan_report.h"

namespace hearsay::runtime {
namespace {

constexpr Time watch_interval = 250ms;

}  // namespace

Reloader::~Reloader() {
  worker_.stop();
  worker_.join();
}

void Reloader::request_reload(ApplyCallback apply) {
  boost::asio::post(worker_, [this, apply = std::move(apply)] { load_and_apply(apply); });
}

void Reloader::watch_files(ApplyCallback apply) {
  timer_.expires_after(watch_interval);
  timer_.async_wait([this, apply = std::move(apply)](std::error_code) {
    const std::string fingerprint = compute_file_fingerprint();
    if (fingerprint == std::exchange(last_fingerprint_, fingerprint) &&
        fingerprint != loaded_fingerprint_) {
      loaded_fingerprint_ = fingerprint;
      load_and_apply(apply);
    }
    watch_files(apply);
  });
}

std::future<void> Reloader::find_orphans(std::shared_ptr<const Content> content,
                                         std::function<void(const Diagnostic&)> report) {
  std::packaged_task<void()> task{[this, content = std::move(content), report = std::move(report)] {
    std::ranges::for_each(read_orphans(*content), report);
  }};
  return boost::asio::post(worker_, std::move(task));
}

std::vector<Diagnostic> Reloader::read_orphans(const Content& content) const {
  try {
    return list_orphans(content, db::count_saved_records(database_path_), database_path_);
  } catch (const std::runtime_error& error) {
    return {{Diagnostic::Severity::warning,
             {database_path_},
             fmt::format("orphaned records were not counted: {}", error.what())}};
  }
}

void Reloader::load_and_apply(const ApplyCallback& apply) {
  content::LoadResult load_result;
  try {
    if (has_memory_to_load(directory_)) {
      load_result = content::load_world(content::WorldFiles::create_from_directory(directory_));
    } else {
      load_result.diagnostics = {
          {Diagnostic::Severity::error, {"world.toml"}, content::out_of_memory_message}};
    }
  } catch (const std::filesystem::filesystem_error& error) {
    load_result.diagnostics = {
        {Diagnostic::Severity::error, {"world.toml"}, error.code().message()}};
  } catch (const std::exception& error) {
    load_result.diagnostics = {{Diagnostic::Severity::error,
                                {"world.toml"},
                                fmt::format("internal error while loading: {}", error.what())}};
  }
  if (load_result.content) {
    const auto names = std::views::keys(load_result.content->sources);
    loaded_file_names_.assign(names.begin(), names.end());
    std::ranges::move(read_orphans(*load_result.content),
                      std::back_inserter(load_result.diagnostics));
  }

  // Freeing a large world takes longer than a tick, so the previous content is also freed on the
  // worker thread.
  boost::asio::post(io_, [this, apply, load_result = std::move(load_result)]() mutable {
    auto previous_content = apply(load_result);
    boost::asio::post(worker_, [previous_content = std::move(previous_content),
                                load_result = std::move(load_result)] {});
  });
}

std::string Reloader::compute_file_fingerprint() const {
  std::string fingerprint;
  const auto add_file = [&](const std::string& name) {
    std::error_code ignored_error;
    fingerprint += fmt::format("{} {} {}\n", name,
                               std::filesystem::file_size(directory_ / name, ignored_error),
                               std::filesystem::last_write_time(directory_ / name, ignored_error)
                                   .time_since_epoch()
                                   .count());
  };

  try {
    std::ranges::for_each(content::WorldFiles::create_from_directory(directory_).get_names(),
                          add_file);
  } catch (const std::filesystem::filesystem_error& error) {
    fingerprint = error.what();
  }
  std::ranges::for_each(loaded_file_names_, add_file);
  return fingerprint;
}

}  // namespace hearsay::runtime
