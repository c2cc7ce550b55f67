#include "server/runtime/loop/erasure_driver.h"

#include <memory>
#include <utility>

#include "db/accounts/account_repository.h"
#include "server/runtime/loop/server.h"

namespace hearsay::runtime {

void ErasureDriver::start(Callback on_done) {
  is_active_ = true;
  idle_since_.reset();
  if (on_done) {
    callbacks_.push_back(std::move(on_done));
  }
}

void ErasureDriver::submit_slice(Server& server, Time now) {
  if (!is_active_ || is_slice_pending_ || now < next_slice_at_) {
    return;
  }

  // A player who joined during the erasure may have loaded a row before it was redacted.
  std::vector<Input> inputs;
  if (const auto completed_redaction = std::exchange(completed_redaction_, std::nullopt)) {
    inputs.emplace_back(ErasePlayer{completed_redaction->account, completed_redaction->name,
                                    completed_redaction->is_name_in_content});
  }

  const auto progress = std::make_shared<db::PlayerEraser::Progress>();
  const auto run_slice = [progress,
                          should_truncate_wal = !inputs.empty()](db::AccountRepository& accounts) {
    db::PlayerEraser& eraser = accounts.get_eraser();
    eraser.needs_wal_truncation = eraser.needs_wal_truncation || should_truncate_wal;
    *progress = eraser.run_slice();
  };
  is_slice_pending_ = true;
  server.execute_inputs(
      std::move(inputs), run_slice,
      [this, progress, now](const auto& /*warnings*/) { handle_progress(*progress, now); });
}

void ErasureDriver::handle_progress(const db::PlayerEraser::Progress& progress, Time now) {
  is_slice_pending_ = false;
  completed_redaction_ = progress.completed_redaction;
  if (!progress.is_idle) {
    return;
  }

  // The first idle slice may be the one that truncates the log, so the next slice runs immediately.
  next_slice_at_ = idle_since_ ? now + wal_truncation_interval : now;
  idle_since_ = idle_since_.value_or(now);
  is_active_ = !progress.is_wal_truncated;
  if (progress.is_wal_truncated || now - *idle_since_ >= wal_truncation_timeout) {
    for (const Callback& callback : std::exchange(callbacks_, {})) {
      callback(progress.is_wal_truncated);
    }
  }
}

}  // namespace hearsay::runtime
