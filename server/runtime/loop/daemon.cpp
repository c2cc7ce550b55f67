#include "server/runtime/loop/daemon.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <fmt/core.h>

#include "server/runtime/admin/commands.h"
#include "server/runtime/admin/socket.h"
#include "server/runtime/background_queue.h"
#include "server/runtime/backup_scheduler.h"
#include "server/runtime/loop/batch_loop.h"
#include "server/runtime/loop/listeners.h"
#include "server/runtime/loop/reload_controller.h"
#include "server/runtime/loop/server_monitor.h"
#include "server/runtime/loop/writer_thread.h"
#include "server/runtime/observability/systemd_notifier.h"
#include "shared/core/clock.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

// The timeout for another process's database write lock during shutdown, chosen so that the server
// exits within 5 s.
constexpr Time stop_lock_timeout = 2500ms;

// The timeout for logging orphaned records before the server reports readiness. When it expires,
// startup continues and the search runs in the background.
constexpr Time orphan_report_timeout = 100ms;
constexpr Time startup_flush_timeout = 250ms;

// The maximum size of the recording write queue. At the limit, recording stops.
constexpr std::size_t max_pending_recording_bytes = 64 << 20;

std::uintmax_t convert_megabytes_to_bytes(int megabytes) {
  return static_cast<std::uintmax_t>(megabytes) << 20;
}

// Owns the components of a server process, and starts and stops them in order.
class Daemon {
 public:
  Daemon(std::shared_ptr<const Content> content, const DaemonSettings& settings,
         const DataDirectory& data_directory, Listeners& listeners)
      : settings_{settings},
        listeners_{listeners},
        store_{data_directory.get_database_path(), protocol::generate_secret_key(),
               compute_stable_hash(to_string_view(protocol::generate_secret_key())),
               [this] { report_lock_wait(); }},
        logger_{data_directory.get_logs_path(),
                convert_megabytes_to_bytes(settings.reserve_megabytes),
                to_lower_case(settings.log_format) == "json"},
        writer_{
            store_,
            [this] { boost::asio::post(io_, [this] { server_.release_committed_batches(); }); }},
        server_{content,
                store_,
                writer_,
                *listeners.endpoint.transport,
                make_server_settings(data_directory),
                read_clock()},
        admin_socket_{io_, data_directory, std::bind_front(&Daemon::handle_admin_request, this)},
        reload_controller_{io_, server_, log_callback_, settings.world,
                           data_directory.get_database_path()},
        backup_scheduler_{{data_directory.get_database_path(), settings.backup_directory,
                           std::chrono::minutes{settings.backup_minutes},
                           static_cast<std::size_t>(settings.max_backup_count),
                           convert_megabytes_to_bytes(settings.reserve_megabytes)},
                          log_callback_} {
    is_constructed_ = true;
    reload_controller_.log_orphans(std::move(content), orphan_report_timeout);
  }

  void run() {
    start_services();
    try {
      shut_down(batch_loop_.run());
    } catch (const db::StorageError& error) {
      shut_down_with_error(fmt::format("cannot save ({}), so the server has stopped", error.what()),
                           phrase::server_failed);
    } catch (const std::bad_alloc&) {
      shut_down_with_error("the server is out of memory, and has stopped", phrase::server_stopped);
    } catch (const std::exception& error) {
      shut_down_with_error(
          fmt::format("internal error ({}), so the server has stopped; all that players were "
                      "shown is saved, and this is a bug in Hearsay",
                      error.what()),
          phrase::internal_error);
    }
    listeners_.flush_disconnect_notices();
  }

 private:
  [[nodiscard]] ServerSettings make_server_settings(const DataDirectory& data_directory) {
    const std::uintmax_t total_bytes = convert_megabytes_to_bytes(settings_.recordings_megabytes);
    return {
        .admission = {static_cast<std::size_t>(settings_.max_players), settings_.max_per_address,
                      settings_.password, settings_.allow_list,
                      protocol::parse_key(settings_.ticket_key), settings_.ticket_audience, true},
        .recording_directory =
            settings_.record ? std::optional{data_directory.get_recordings_path()} : std::nullopt,
        .retention = {.max_total_bytes = total_bytes,
                      .rotation_bytes =
                          std::min(recording::RetentionPolicy{}.rotation_bytes, total_bytes / 8),
                      .reserve_bytes = convert_megabytes_to_bytes(settings_.reserve_megabytes)},
        .ledger_retention = std::chrono::days{settings_.ledger_days},
        .log_callback = log_callback_,
        .recording_executor = std::bind_front(&BackgroundQueue::try_post, &recording_queue_),
        .erase_from_copies = [this](const BackupScheduler::ErasureCallback& on_done) {
          backup_scheduler_.request_erasure(
              [this, on_done](const std::vector<std::string>& errors) {
                boost::asio::post(io_, std::bind_front(on_done, errors));
              });
        }};
  }

  // Logs a wait for the database's write lock. `store_` may call this from its constructor, before
  // `logger_` exists.
  void report_lock_wait() const {
    const LogEntry entry{"lock",
                         "another program has the database's write lock, so commits are blocked",
                         LogEntry::Level::warning};
    is_constructed_ ? log_callback_(entry) : write_log(entry);
  }

  void shut_down(const DisconnectNotice& notice) {
    log_callback_({"stop", "stopping"});
    systemd_.notify_stopping();
    const Time deadline = read_clock() + stop_lock_timeout;
    for (server_.stop(notice, read_clock()); server_.has_uncommitted_batches();
         server_.release_committed_batches()) {
      if (read_clock() >= deadline) {
        store_.cancel_lock_waits();
      }
      std::this_thread::sleep_for(1ms);
    }
    store_.flush_to_main_file();
  }

  [[noreturn]] void shut_down_with_error(const std::string& message, const char* phrase) {
    log_callback_({"stop", message, LogEntry::Level::error});
    server_.get_sessions().close_all_sessions({phrase, true});
    listeners_.flush_disconnect_notices();
    throw std::runtime_error{message};
  }

  void start_services() {
    signals_.async_wait(
        [this](std::error_code, int) { batch_loop_.request_stop({phrase::server_stopped, true}); });
    if (settings_.watch) {
      reload_controller_.watch_files();
    }

    log_callback_({"start", "the data directory is " + settings_.data});
    if (listeners_.metrics_address) {
      log_callback_({"start", fmt::format("metrics are at http://{}/metrics",
                                          listeners_.metrics_address->to_string())});
    } else if (settings_.metrics.empty()) {
      log_callback_(
          {"start",
           "metrics are disabled because their TCP port is in use; choose another with --metrics",
           LogEntry::Level::warning});
    }
    // The previous shutdown may have interrupted an erasure before it reached every copy.
    backup_scheduler_.request_erasure([](const auto& /*errors*/) {});
    monitor_.sample_metrics(read_clock());
    listeners_.metrics_server.start(settings_.data);

    // A script may read the first log entries and the recording as soon as it sees the "listening"
    // line, so both are flushed first.
    logger_.flush(startup_flush_timeout);
    recording_queue_.wait_until_idle(startup_flush_timeout);
    fmt::print("listening on {}\n", listeners_.endpoint.address.to_string());
    std::fflush(stdout);
    systemd_.notify_ready();
  }

  void handle_admin_request(const Json::Value& arguments, const AdminSocket::ReplyCallback& reply) {
    const AdminRequest request{server_, log_callback_, arguments, reply};
    if (const AdminCommand* command = resolve_admin_command(request)) {
      command->run(request, &controls_);
    }
  }

  const DaemonSettings& settings_;
  Listeners& listeners_;
  boost::asio::io_context io_{1};
  std::atomic<bool> is_constructed_ = false;
  db::Store store_;
  // Declared after `store_`, so that a signal still terminates a process that is blocked in opening
  // the store.
  boost::asio::signal_set signals_{io_, SIGTERM, SIGINT};
  Logger logger_;
  BackgroundQueue recording_queue_{max_pending_recording_bytes};
  SystemdNotifier systemd_;
  session::LogCallback log_callback_ = [this](const LogEntry& entry) {
    logger_.write(entry);
    listeners_.metrics_server.record_log_entry(entry);
  };
  WriterThread writer_;
  Server server_;
  AdminSocket admin_socket_;
  ReloadController reload_controller_;
  BackupScheduler backup_scheduler_;
  ServerMonitor monitor_{server_, writer_, backup_scheduler_, listeners_};
  BatchLoop batch_loop_{io_, server_, monitor_, systemd_};
  DaemonControls controls_{
      .build_status_report = std::bind_front(&ServerMonitor::build_status_report, &monitor_),
      .request_reload = std::bind_front(&ReloadController::request_reload, &reload_controller_),
      .request_stop = std::bind_front(&BatchLoop::request_stop, &batch_loop_)};
};

}  // namespace

void run_daemon(std::shared_ptr<const Content> content, const DaemonSettings& settings) {
  // Check the data directory's lock before binding the port: a duplicate server usually conflicts
  // on both, and the lock error is the more important.
  if (std::filesystem::exists(settings.data)) {
    DataDirectory{settings.data}.acquire_lock();
  }
  // The sockets are bound next, so that a failure occurs before the data directory is modified.
  Listeners listeners{settings};

  // With these signals ignored, a closed pipe or a file size limit fails one write and does not
  // terminate the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  create_private_directory(settings.data);
  const DataDirectory data_directory{settings.data};
  data_directory.acquire_lock();
  data_directory.check_database_not_lost(settings.backup_directory);
  Daemon{std::move(content), settings, data_directory, listeners}.run();
}

}  // namespace hearsay::runtime
