#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "db/accounts/player_eraser.h"
#include "shared/core/units.h"

namespace hearsay::runtime {

class Server;

// The retry interval and timeout for truncating the write-ahead log, which another process's read
// transaction can block. When the timeout expires, the callbacks run without the truncation.
inline constexpr Time wal_truncation_interval = 250ms;
inline constexpr Time wal_truncation_timeout = 10s;

// Runs pending player erasures to completion, one slice of the work per commit.
class ErasureDriver {
 public:
  // The completion callback. `is_wal_truncated` is false if the write-ahead log may still contain
  // the erased name.
  using Callback = std::function<void(bool is_wal_truncated)>;

  // Starts processing the erasures that have begun in the database. Calls `on_done`, unless it is
  // empty, once no erasure is pending and the write-ahead log truncation has succeeded or timed
  // out.
  void start(Callback on_done);

  // Submits the next slice to `server`, if one is due.
  void submit_slice(Server& server, Time now);

 private:
  void handle_progress(const db::PlayerEraser::Progress& progress, Time now);

  bool is_active_ = false;
  bool is_slice_pending_ = false;
  std::optional<Redaction> completed_redaction_;  // The redaction that the last slice completed.
  std::optional<Time> idle_since_;
  Time next_slice_at_{};
  std::vector<Callback> callbacks_;
};

}  // namespace hearsay::runtime
