#include "server/runtime/loop/server.h"

#include <boost/core/demangle.hpp>
#include <fmt/core.h>
#include <json/json.h>

#include "server/runtime/admin/record_json.h"
#include "server/sim/step.h"

namespace hearsay::runtime {
namespace {

template <class T>
std::string format_with_type(const T& value) {
  std::string text = boost::core::demangle(typeid(T).name());
  if constexpr (HasFields<T>) {
    text +=
        ' ' + std::string{trim_whitespace(Json::FastWriter{}.write(convert_record_to_json(value)))};
  }
  return text;
}

// Returns the type and fields of `input`. The character in a `Join` is omitted, because it is too
// large for a log.
std::string describe_input(const Input& input) {
  return std::visit(
      Overloaded{[](const PlayerIntent& player_intent) {
                   return fmt::format(
                       "{} from account {}",
                       std::visit([](const auto& intent) { return format_with_type(intent); },
                                  player_intent.intent),
                       std::to_underlying(player_intent.account));
                 },
                 [](const Join& join) {
                   return fmt::format("hearsay::Join of account {}",
                                      std::to_underlying(join.character.account));
                 },
                 [](const auto& other) { return format_with_type(other); }},
      input);
}

}  // namespace

Server::Server(std::shared_ptr<const Content> content, db::Store& store, db::Writer& writer,
               protocol::ServerTransport& transport, const ServerSettings& settings, Time now)
    : content_{std::move(content)},
      settings_{settings},
      writer_{writer},
      transport_{transport},
      world_{sim::create_world(*content_, store.load_world())},
      sessions_{*content_, transport, protocol::derive_key_pair(store.get_secret_key()),
                settings.admission, settings.log_callback},
      tick_zero_time_{now},
      now_{now} {
  store.ledger_retention = settings.ledger_retention;
  if (store.has_pending_erasure()) {
    complete_erasure([](const auto& /*errors*/) {});
  }
  start_recording();

  // The content may have been edited since the world was last saved.
  step_world({.inputs = {Reload{}}}, now);
}

std::optional<Time> Server::run_batch(Time now) {
  now_ = now;
  if (!recorder_ && now >= next_recording_attempt_) {
    start_recording();
  }

  const Time due_time = tick_zero_time_ + world_.now + Ticks{1};
  const bool is_paused = !pending_batches_.empty() &&
                         now - pending_batches_.front().submitted_at >= max_uncommitted_age;
  const bool should_tick = !is_paused && due_time <= now;
  if (should_tick && now - due_time > max_catch_up_time) {
    tick_zero_time_ += (now - due_time) / Ticks{1} * Ticks{1};
  }

  sessions_.receive_messages(now, should_tick ? session::max_handshake_steps_per_tick_batch
                                              : session::max_handshake_steps_per_batch);
  if (!is_paused) {
    session::PendingInput pending_input = sessions_.drain_pending_input();
    if (should_tick) {
      pending_input.inputs.emplace_back(Tick{});
    }
    step_world(std::move(pending_input), now);
    erasure_driver_.submit_slice(*this, now);
  }
  release_committed_batches();
  return should_tick ? std::optional{due_time} : std::nullopt;
}

void Server::release_committed_batches() {
  std::vector<db::CommitResult> commit_results = writer_.collect_results();
  auto next_result = commit_results.begin();
  while (!pending_batches_.empty() &&
         !(pending_batches_.front().awaits_commit && next_result == commit_results.end())) {
    const PendingBatch pending_batch = std::move(pending_batches_.front());
    pending_batches_.pop_front();

    sessions_.deliver_updates(pending_batch.outgoing_updates);
    if (pending_batch.awaits_commit) {
      sessions_.handle_commit_result(std::move(*next_result++));
    }
    if (pending_batch.on_commit) {
      pending_batch.on_commit();
    }
  }
  transport_.flush();
}

std::shared_ptr<const Content> Server::reload_content(std::shared_ptr<const Content> content,
                                                      Time now) {
  // A player who has left must be removed from the world before the reload sends every player a new
  // `MapEntry`.
  step_world(sessions_.drain_pending_input(), now);

  if (recorder_) {
    recorder_->update_content(content);
  }
  sessions_.update_content(*content);
  std::swap(content_, content);
  step_world({.inputs = {Reload{}}}, now);
  return content;
}

void Server::execute_inputs(std::vector<Input> inputs, db::AccountTask account_task,
                            const CommitCallback& on_commit) {
  // Pending inputs are stepped separately, so that `on_commit` receives only the warnings of
  // `inputs`.
  step_world(sessions_.drain_pending_input(), now_);

  session::PendingInput pending_input{std::move(inputs)};
  if (account_task) {
    pending_input.job.account_tasks.push_back(std::move(account_task));
  }
  step_world(std::move(pending_input), now_, on_commit);
}

void Server::complete_erasure(std::function<void(std::vector<std::string>)> on_done) {
  erasure_driver_.start([this, on_done = std::move(on_done)](bool is_wal_truncated) {
    const auto report_errors = [on_done, is_wal_truncated](std::vector<std::string> errors) {
      if (!is_wal_truncated) {
        errors.emplace_back(
            "world.db-wal contains the player's name until another program ends its read "
            "transaction");
      }
      on_done(std::move(errors));
    };
    settings_.erase_from_copies ? settings_.erase_from_copies(report_errors) : report_errors({});
  });
}

void Server::stop(const DisconnectNotice& notice, Time now) {
  sessions_.close_all_sessions(notice);
  step_world(sessions_.drain_pending_input(), now);
  if (recorder_) {
    try_record([&] { recorder_->finish(world_); });
    recorder_.reset();
  }
  release_committed_batches();
}

void Server::step_world(session::PendingInput pending_input, Time now,
                        const CommitCallback& on_commit) {
  Output out;
  if (!pending_input.inputs.empty()) {
    run_simulation(pending_input.inputs, out);
    if (recorder_) {
      try_record([&] { recorder_->record_batch(std::move(pending_input.inputs), world_, out); });
    }
  }
  for (const std::string& warning : out.warnings) {
    settings_.log_callback({"script", warning, LogEntry::Level::warning});
  }

  // The job is submitted first, so that the disk write overlaps with sending the snapshots.
  pending_input.job.changes = std::move(out.changes);
  const bool awaits_commit = !pending_input.job.empty();
  if (awaits_commit) {
    writer_.submit(std::move(pending_input.job));
  }

  // State sent to a player must be durable, so `outgoing_updates` is deferred until this commit and
  // all earlier commits complete.
  session::OutgoingUpdates outgoing_updates = sessions_.publish_output(world_, out, pending_input);
  if (on_commit) {
    pending_batches_.push_back({now, awaits_commit, std::move(outgoing_updates),
                                std::bind_front(on_commit, out.warnings)});
  } else if (awaits_commit || !outgoing_updates.empty()) {
    pending_batches_.push_back({now, awaits_commit, std::move(outgoing_updates)});
  }
}

// Steps the world with `inputs`. On a `sim::StepError`, flushes the recording and throws an
// `InternalError` that names the failing input.
void Server::run_simulation(std::span<const Input> inputs, Output& out) {
  try {
    settings_.step(world_, *content_, inputs, out);
  } catch (const sim::StepError& error) {
    if (recorder_) {
      try_record([&] { recorder_->flush(); });
    }
    throw InternalError{fmt::format("{}, at tick {}, in the input {}", error.what(),
                                    error.tick.count(), describe_input(inputs[error.input_index]))};
  }
}

void Server::start_recording() {
  next_recording_attempt_ = now_ + recording_retry_interval;
  if (const auto& directory = settings_.recording_directory) {
    try_record([&] {
      recorder_.emplace(*directory, settings_.retention, settings_.recording_executor, content_,
                        world_);
    });
  }
}

// Runs `action`, and stops recording if it throws an I/O error. The database is the only
// authoritative state, so the game continues without a recording.
void Server::try_record(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::system_error& error) {
    settings_.log_callback({"recording", std::string{"recording has stopped: "} + error.what(),
                            LogEntry::Level::error});
    recorder_.reset();
  }
}

}  // namespace hearsay::runtime
