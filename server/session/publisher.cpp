#include "server/session/publisher.h"

#include <utility>
#include <variant>

#include <fmt/core.h>

#include "server/text/localizer.h"
#include "shared/core/check.h"
#include "shared/core/strings.h"

namespace hearsay::session {

using protocol::PeerId;

OutgoingUpdates Publisher::publish_output(const World& world, const Output& out,
                                          const PendingInput& pending_input, Time now) {
  // Events are handled first, because a `MapEntered` event identifies the player's body.
  OutgoingUpdates outgoing_updates = pending_input.replies;
  for (const PlayerEvent& player_event : out.player_events) {
    route_player_event(player_event, pending_input, outgoing_updates, now);
  }

  interest_manager_.record_changes(out, world.now);
  if (std::exchange(published_tick_, world.now) != world.now) {
    send_scheduled_snapshots(world);
  }
  for (const PeerId peer : pending_input.sync_requests) {
    if (Session* session = connections_.find_client(peer)) {
      send_snapshot(*session, world, InterestManager::UpdateRange::full, true);
      outgoing_updates[peer].emplace_back(Synced{});
    }
  }
  return outgoing_updates;
}

void Publisher::route_player_event(const PlayerEvent& player_event,
                                   const PendingInput& pending_input,
                                   OutgoingUpdates& outgoing_updates, Time now) {
  Session* recipient = sign_in_handler_.find_session(player_event.recipient);
  if (recipient == nullptr || recipient->phase < Session::Phase::joined) {
    return;
  }
  Session& session = *recipient;

  if (const auto* map_entered = std::get_if<MapEntered>(&player_event.event)) {
    session.body = map_entered->body;
  }
  if (const auto* result = std::get_if<RequestResult>(&player_event.event);
      result != nullptr && !result->rejection_reason.empty()) {
    throttle_.charge_rejection(player_event.recipient, now);
  }
  if (const auto* transcript_event = std::get_if<TranscriptEvent>(&player_event.event);
      transcript_event == nullptr) {
    std::vector<Update>& updates = outgoing_updates[session.connection.get_peer_id()];
    updates.reserve(4);  // Four updates suffice for the response to a `Press` intent.
    updates.push_back(
        text::Localizer{connections_.get_content(), session.name, session.language}.localize_event(
            player_event.event));
    if (auto* line = std::get_if<ChatLine>(&updates.back());
        line != nullptr && line->scope == ChatScope::direct) {
      const auto index = parse_integer(line->text);
      HEARSAY_CHECK(index >= 0 && index < std::ssize(pending_input.direct_message_texts));
      line->text = pending_input.direct_message_texts[*index];
    }
  } else if (transcript_event->kind == TranscriptEvent::Kind::marker) {
    log_callback_(make_log_entry(session, "mark",
                                 fmt::format("{} marked a bug: {}", quote_string(session.name),
                                             quote_string(transcript_event->text))));
  }
}

void Publisher::send_scheduled_snapshots(const World& world) {
  const bool is_distant_motion_reduced =
      load_shedder_.get_level() >= LoadShedder::Level::reduce_distant_motion;
  auto rotation_index = world.now / snapshot_interval;
  for (Session* session : connections_.get_bucket(world.now.count())) {
    const bool is_full =
        !is_distant_motion_reduced || ++rotation_index % snapshots_per_full_snapshot == 0;

    // A snapshot also synchronizes the client's clock, so one is sent every second even if nothing
    // has changed.
    send_snapshot(*session, world,
                  is_full ? InterestManager::UpdateRange::full : InterestManager::UpdateRange::near,
                  world.now - session->last_snapshot_tick >= 1s);
  }
}

void Publisher::send_snapshot(Session& session, const World& world,
                              InterestManager::UpdateRange range, bool should_send_empty) {
  if (session.phase != Session::Phase::playing) {
    return;
  }
  const SnapshotDelta snapshot = interest_manager_.compute_snapshot(
      session.viewer, session.body, world, connections_.get_content().rules, range);
  if (should_send_empty || snapshot.is_full_snapshot || !snapshot.motion_deltas.empty() ||
      !snapshot.removed_bodies.empty() || !snapshot.status_updates.empty()) {
    session.connection.send(protocol::Channel::motion, protocol::encode_snapshot(snapshot));
    session.last_snapshot_tick = world.now;
  }
}

void Publisher::deliver_updates(const OutgoingUpdates& outgoing_updates) {
  for (const auto& [peer, updates] : outgoing_updates) {
    if (Session* session = connections_.find_client(peer)) {
      HEARSAY_CHECK(session->phase >= Session::Phase::joined);
      session->connection.send(updates);
      // The first update of a session is always its `MapEntry`.
      session->phase = Session::Phase::playing;
    }
  }
}

void Publisher::reset_replication() {
  interest_manager_ = {};
  for (Session& session : connections_.get_clients()) {
    session.viewer = {};
  }
}

}  // namespace hearsay::session
