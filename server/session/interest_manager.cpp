#include "server/session/interest_manager.h"

#include <algorithm>
#include <utility>

#include "server/sim/party/party_bodies.h"

namespace hearsay::session {
namespace {

// Returns the replication distance for `range`. It includes a margin, so that a body is replicated
// before it enters the view.
Millimetres get_replication_distance(InterestManager::UpdateRange range, const Rules& rules) {
  const auto closing_distance =
      2 * rules.player_speed_per_tick * static_cast<int>(snapshot_interval.count());
  return (rules.view_distance / (range == InterestManager::UpdateRange::full ? 1 : 2)) +
         closing_distance;
}

}  // namespace

void InterestManager::record_changes(const Output& out, Ticks now) {
  are_summaries_current_ = false;
  for (const BodyMotion& change : out.motions) {
    record_motion(change, now);
  }
  for (const BodyId body : out.status_changes) {
    BodyChangeLog& change_log = mark_body_changed(body);
    change_log.status_sequence = last_sequence_;
  }
}

void InterestManager::record_motion(const BodyMotion& change, Ticks now) {
  const auto& [body, motion] = change;
  BodyChangeLog& change_log = mark_body_changed(body);

  // A move is continuous only if it can be extrapolated from every move that a viewer may have
  // received last. Some viewers never receive a superseded move.
  bool is_continuous = false;
  if (!std::exchange(change_log.has_diverged, false) && !change_log.moves.empty()) {
    const MotionDelta& last_move = change_log.moves.back().move;
    is_continuous =
        motion.start_position == extrapolate_position(last_move.motion, motion.start_tick) &&
        (motion.start_tick > last_move.motion.start_tick ||
         (motion.start_tick == last_move.motion.start_tick && last_move.is_continuation));
  }

  // Discard the moves older than `snapshot_interval`, which every viewer has received, and those
  // that `motion` supersedes.
  std::erase_if(change_log.moves, [&](const SequencedMove& sequenced_move) {
    return sequenced_move.tick < now - snapshot_interval ||
           sequenced_move.move.motion.start_tick >= motion.start_tick;
  });
  change_log.moves.push_back({last_sequence_, now, {body, motion, is_continuous}});
}

InterestManager::BodyChangeLog& InterestManager::mark_body_changed(BodyId body) {
  if (!change_logs_.has_id(body)) {
    change_logs_.resize(std::to_underlying(body) + 1);
    body_summaries_.resize(change_logs_.size());
  }
  body_summaries_[body].last_change_sequence = ++last_sequence_;
  return change_logs_[body];
}

void InterestManager::refresh_body_summaries(const World& world) {
  change_logs_.resize(std::max(change_logs_.size(), world.bodies.size()));
  body_summaries_.resize(change_logs_.size());
  visible_body_buffer_.resize(change_logs_.size() + 1);

  for (BodyId id{}; world.bodies.has_id(id); id = increment_id(id)) {
    const Body& body = world.bodies[id];
    body_summaries_[id].position = body.position;
    if (!world.npcs.has_id(id) && (body.owner != change_logs_[id].owner ||
                                   body.identity_version != change_logs_[id].appearance_version)) {
      BodyChangeLog& change_log = mark_body_changed(id);
      change_log.owner = body.owner;
      change_log.appearance_version = body.identity_version;
      change_log.appearance_sequence = last_sequence_;
    }
  }
}

std::span<const BodyId> InterestManager::find_visible_bodies(const ViewerState& viewer,
                                                             BodyId own_body, const World& world,
                                                             Millimetres distance) {
  const Point centre = body_summaries_[own_body].position;
  std::size_t visible_count = 0;
  world.body_grids[world.bodies[own_body].map].for_each_near(centre, distance, [&](BodyId id) {
    // About half of the candidates are in view, so a branch on that test would be mispredicted half
    // the time.
    visible_body_buffer_[visible_count] = id;
    if (id != own_body || viewer.includes_own_body) {
      visible_count +=
          static_cast<std::size_t>(is_within_range(centre, body_summaries_[id].position, distance));
    }
  });
  return std::span{visible_body_buffer_}.first(visible_count);
}

SnapshotDelta InterestManager::compute_snapshot(ViewerState& viewer, BodyId own_body,
                                                const World& world, const Rules& rules,
                                                UpdateRange range) {
  if (!std::exchange(are_summaries_current_, true)) {
    refresh_body_summaries(world);
  }
  SnapshotDelta snapshot{.now = world.now, .is_full_snapshot = std::exchange(viewer.is_new, false)};
  const auto bodies_in_range =
      find_visible_bodies(viewer, own_body, world, get_replication_distance(range, rules));
  snapshot.motion_deltas.reserve(bodies_in_range.size());

  visible_bodies_.reset(body_summaries_.size());
  add_status(snapshot, own_body, world, viewer.last_sent_sequence);
  for (const BodyId id : bodies_in_range) {
    visible_bodies_.insert(id);
    const bool was_visible = viewer.visible_bodies.contains(id);
    const SequenceNumber sent_sequence =
        was_visible ? viewer.last_sent_sequence : viewer.last_full_sequence;
    if (!was_visible && !viewer.known_bodies.contains(id)) {
      add_body_spawn(snapshot, id, world);
    } else if (body_summaries_[id].last_change_sequence > sent_sequence) {
      add_body_changes(snapshot, id, world, sent_sequence, was_visible);
    }
  }

  viewer.visible_bodies = visible_bodies_;
  viewer.last_sent_sequence = last_sequence_;
  if (range == UpdateRange::full) {
    viewer.known_bodies.for_each_not_in(visible_bodies_,
                                        [&](BodyId id) { snapshot.removed_bodies.push_back(id); });
    viewer.last_full_sequence = last_sequence_;
  } else {
    viewer.known_bodies.for_each_not_in(visible_bodies_,
                                        [&](BodyId id) { visible_bodies_.insert(id); });
  }
  viewer.known_bodies = visible_bodies_;
  return snapshot;
}

void InterestManager::add_body_spawn(SnapshotDelta& snapshot, BodyId body, const World& world) {
  add_absolute_motion(snapshot, body, world);

  const Body& state = world.bodies[body];
  if (state.status != BodyStatus{}) {
    snapshot.status_updates.push_back({body, state.status});
  }
  if (state.owner != AccountId::world) {
    const Player& owner = world.players.at(state.owner);
    snapshot.spawns.push_back(
        {body, owner.character.name, sim::get_member_for_body(owner, body), owner.body != body});
  }
}

void InterestManager::add_body_changes(SnapshotDelta& snapshot, BodyId body, const World& world,
                                       SequenceNumber sent_sequence, bool was_visible) {
  if (change_logs_[body].appearance_sequence > sent_sequence) {
    snapshot.removed_bodies.push_back(body);
    add_body_spawn(snapshot, body, world);
    return;
  }

  // Only the moves of the last `snapshot_interval` are retained, so a body that was not visible
  // needs its absolute motion.
  if (was_visible) {
    add_moves(snapshot, body, sent_sequence);
  } else {
    add_absolute_motion(snapshot, body, world);
  }
  add_status(snapshot, body, world, sent_sequence);
}

void InterestManager::add_absolute_motion(SnapshotDelta& snapshot, BodyId body,
                                          const World& world) {
  const MotionSegment motion{world.now, world.bodies[body].position, world.bodies[body].movement};
  snapshot.motion_deltas.push_back({body, motion});

  if (BodyChangeLog& change_log = change_logs_[body]; !change_log.moves.empty()) {
    const MotionSegment& last_motion = change_log.moves.back().move.motion;
    change_log.has_diverged =
        change_log.has_diverged || last_motion.movement != motion.movement ||
        extrapolate_position(last_motion, motion.start_tick) != motion.start_position;
  }
}

void InterestManager::add_moves(SnapshotDelta& snapshot, BodyId body,
                                SequenceNumber sent_sequence) const {
  for (const SequencedMove& sequenced_move : change_logs_[body].moves) {
    if (sequenced_move.sequence > sent_sequence) {
      snapshot.motion_deltas.push_back(sequenced_move.move);
    }
  }
}

void InterestManager::add_status(SnapshotDelta& snapshot, BodyId body, const World& world,
                                 SequenceNumber sent_sequence) const {
  if (change_logs_[body].status_sequence > sent_sequence) {
    snapshot.status_updates.push_back({body, world.bodies[body].status});
  }
}

}  // namespace hearsay::session
