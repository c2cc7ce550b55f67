#pragma once

// Interest management: replicates the bodies near each player as motion deltas.

#include <cstdint>
#include <span>
#include <vector>

#include "server/model/content.h"
#include "server/model/output.h"
#include "server/model/world.h"
#include "server/session/body_set.h"

namespace hearsay::session {

// The interval between a player's snapshots. Changes are batched because a datagram's overhead
// exceeds the cost of its payload.
inline constexpr Ticks snapshot_interval{4};

// The replication state of one client.
struct ViewerState {
  BodySet visible_bodies;  // The bodies that were in range of the last snapshot.
  // The bodies replicated to the client: `visible_bodies` plus those beyond the range of a `near`
  // snapshot.
  BodySet known_bodies;
  std::uint64_t last_sent_sequence = 0;
  std::uint64_t last_full_sequence = 0;
  bool is_new = true;
  // True if the viewer's own body is replicated, as for a spectator, which does no client-side
  // prediction.
  bool includes_own_body = false;
};

// Tracks changes to bodies and computes each viewer's snapshot deltas.
class InterestManager {
 public:
  // The range of a snapshot. `near` covers half the view distance; the next `full` snapshot sends
  // the omitted changes.
  enum class UpdateRange : std::uint8_t { full, near };

  // Records the motions and status changes in `out`. Call it after every step.
  void record_changes(const Output& out, Ticks now);

  // Returns the changes around `own_body` since the last snapshot of `viewer`, and updates
  // `viewer`. The last snapshot must be at most `snapshot_interval` old.
  SnapshotDelta compute_snapshot(ViewerState& viewer, BodyId own_body, const World& world,
                                 const Rules& rules, UpdateRange range = UpdateRange::full);

 private:
  using SequenceNumber = std::uint64_t;  // A counter that orders body changes.

  // The only data that a snapshot reads for an unchanged body. The struct is small because millions
  // are read per second when many players are in view.
  struct BodySummary {
    Point position;
    SequenceNumber last_change_sequence = 0;
  };

  struct SequencedMove {
    SequenceNumber sequence = 0;
    Ticks tick{};
    MotionDelta move;
  };

  struct BodyChangeLog {
    std::vector<SequencedMove> moves;
    SequenceNumber status_sequence = 0;
    SequenceNumber appearance_sequence = 0;
    // The body's owner, used to detect reuse of the body id by another player.
    AccountId owner{};
    std::uint32_t appearance_version = 0;
    // True if a viewer was sent a position that cannot be extrapolated from the last move.
    bool has_diverged = false;
  };

  void record_motion(const BodyMotion& change, Ticks now);
  BodyChangeLog& mark_body_changed(BodyId body);
  void refresh_body_summaries(const World& world);
  std::span<const BodyId> find_visible_bodies(const ViewerState& viewer, BodyId own_body,
                                              const World& world, Millimetres distance);

  void add_body_spawn(SnapshotDelta& snapshot, BodyId body, const World& world);
  void add_body_changes(SnapshotDelta& snapshot, BodyId body, const World& world,
                        SequenceNumber sent_sequence, bool was_visible);
  void add_absolute_motion(SnapshotDelta& snapshot, BodyId body, const World& world);
  void add_moves(SnapshotDelta& snapshot, BodyId body, SequenceNumber sent_sequence) const;
  void add_status(SnapshotDelta& snapshot, BodyId body, const World& world,
                  SequenceNumber sent_sequence) const;

  IdVector<BodyId, BodySummary> body_summaries_;
  IdVector<BodyId, BodyChangeLog> change_logs_;
  SequenceNumber last_sequence_ = 0;

  bool are_summaries_current_ = false;
  std::vector<BodyId> visible_body_buffer_;
  BodySet visible_bodies_;
};

}  // namespace hearsay::session
