#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/writer.h"
#include "server/recording/format/recorder.h"
#include "server/runtime/loop/erasure_driver.h"
#include "server/runtime/observability/log.h"
#include "server/session/sessions.h"
#include "server/sim/step.h"

namespace hearsay::runtime {

// The interval between batches. Inputs are batched because the costs of a thread wake-up and a
// commit are largely independent of the batch size.
inline constexpr Time batch_interval = Time{Ticks{1}} / 4;

// The maximum age of an uncommitted batch. At this age, the simulation pauses until the batch is
// committed.
inline constexpr Time max_uncommitted_age = 2s;

// The longest stall after which missed ticks are run consecutively. After a longer stall, they are
// skipped.
inline constexpr Time max_catch_up_time = 1s;

// The interval between attempts to restart recording after a failure.
inline constexpr Time recording_retry_interval = 10min;

struct ServerSettings {
  session::AdmissionRules admission;
  std::optional<std::filesystem::path> recording_directory;
  recording::RetentionPolicy retention;
  std::chrono::days ledger_retention = db::Store::default_ledger_retention;
  // The simulation's step function. A test can replace it to observe each step.
  std::function<decltype(sim::step)> step = sim::step;
  session::LogCallback log_callback = write_log;
  // The executor for recording writes. If it is empty, recordings are written synchronously within
  // a batch.
  recording::Executor recording_executor;

  // An optional function that erases players from the database copies, and then passes the errors
  // to its callback on the server's thread.
  std::function<void(std::function<void(const std::vector<std::string>&)>)> erase_from_copies;
};

// Runs one world, from incoming messages to outgoing messages. The time, the transport and the
// storage are injected, so production and tests run the same code.
class Server {
 public:
  // Loads the world from `store`. After construction, the server accesses `store` only through
  // `writer`.
  Server(std::shared_ptr<const Content> content, db::Store& store, db::Writer& writer,
         protocol::ServerTransport& transport, const ServerSettings& settings, Time now);

  // Steps the world with the inputs that have arrived by `now`, unless `max_uncommitted_age` has
  // paused the simulation. Returns the due time of the tick that was run, or nullopt if the batch
  // had no tick.
  std::optional<Time> run_batch(Time now);

  // Sends the output of every batch that has been committed.
  void release_committed_batches();

  // Switches to `content` without disconnecting the players. Returns the previous content.
  std::shared_ptr<const Content> reload_content(std::shared_ptr<const Content> content, Time now);

  // Queues `input` for the next batch.
  void submit_input(Input input) { sessions_.submit_input(std::move(input)); }

  // `execute_inputs` steps the world with `inputs` immediately, and runs `account_task` in the same
  // commit as their changes. After that commit it calls `on_commit` with the step's warnings.
  using CommitCallback = std::function<void(const std::vector<std::string>&)>;
  void execute_inputs(std::vector<Input> inputs, db::AccountTask account_task,
                      const CommitCallback& on_commit);

  // Completes an erasure that has begun in the database. Calls `on_done` when the player has been
  // erased from every database file, with a message for each file that may still contain the
  // player's name.
  void complete_erasure(std::function<void(std::vector<std::string>)> on_done);

  // Sends `notice` to every client, closes the connections and queues each player's final save. The
  // process may exit once `has_uncommitted_batches()` returns false.
  void stop(const DisconnectNotice& notice, Time now);
  [[nodiscard]] bool has_uncommitted_batches() const { return !pending_batches_.empty(); }

  session::Sessions& get_sessions() { return sessions_; }
  [[nodiscard]] Time get_oldest_uncommitted_age() const {
    return pending_batches_.empty() ? Time{} : now_ - pending_batches_.front().submitted_at;
  }

  [[nodiscard]] const Content& get_content() const { return *content_; }
  [[nodiscard]] const World& get_world() const { return world_; }
  [[nodiscard]] Time get_tick_zero_time() const { return tick_zero_time_; }
  [[nodiscard]] bool is_recording() const { return recorder_.has_value(); }

 private:
  struct PendingBatch {
    Time submitted_at{};
    bool awaits_commit = false;
    session::OutgoingUpdates outgoing_updates;
    std::function<void()> on_commit;
  };

  void step_world(session::PendingInput pending_input, Time now,
                  const CommitCallback& on_commit = {});
  void run_simulation(std::span<const Input> inputs, Output& out);
  void start_recording();
  void try_record(const std::function<void()>& action);

  std::shared_ptr<const Content> content_;
  ServerSettings settings_;
  db::Writer& writer_;
  protocol::ServerTransport& transport_;
  World world_;
  session::Sessions sessions_;
  std::optional<recording::Recorder> recorder_;
  ErasureDriver erasure_driver_;
  std::deque<PendingBatch> pending_batches_;
  Time tick_zero_time_;
  Time now_;  // The time of the last batch.
  Time next_recording_attempt_{};
};

}  // namespace hearsay::runtime
