#include "client/core/world_connection.h"

#include <chrono>
#include <utility>
#include <variant>

#include "shared/messages/localized_strings.h"

namespace hearsay::client {

std::optional<Disconnect> WorldConnection::update(
    Time now, const MovementInputCallback& movement_input_callback) {
  clock_.advance_local_time(now);
  for (SecureConnection::Message& message : secure_connection_.poll()) {
    auto disconnect =
        std::visit(Overloaded{[](Disconnect&& disconnect_event) {
                                return std::optional{std::move(disconnect_event)};
                              },
                              [&](auto&& payload) {
                                return handle_message(std::forward<decltype(payload)>(payload));
                              }},
                   std::move(message));
    if (disconnect) {
      return disconnect;
    }
  }
  clock_.advance_server_time(secure_connection_.get_round_trip_time());

  if (map_loader_.is_ready_to_load()) {
    if (!map_loader_.load_map()) {
      return Disconnect{phrase::map_unreadable, RetryPolicy::never};
    }
    entity_index_.handle_map_loaded();
  }
  is_playing_ =
      is_playing_ || (map_loader_.has_map() && !map_loader_.is_downloading() &&
                      get_clock().is_synchronized() && !request_sender_.has_pending_requests());
  if (!is_playing_ || get_view().playhead) {
    return std::nullopt;
  }

  if (std::exchange(acknowledged_map_entry_, get_map_entry().arrival_sequence) !=
      get_map_entry().arrival_sequence) {
    secure_connection_.send(MapLoaded{acknowledged_map_entry_});
  }
  movement_controller_.advance(movement_input_callback);
  return std::nullopt;
}

bool WorldConnection::press_button(Button button) {
  const View& view = get_view();
  const auto verb_index = std::to_underlying(button);
  const bool is_paused = view.dialogue_view && view.dialogue_view->is_pause;
  if (is_paused && !view.panel) {
    return false;
  }
  if (view.dialogue_view && !is_paused && button == Button::a) {
    request_sender_.send_intent(DialogueResponse{view.dialogue_view->step_number});
  } else if (view.banner && button == Button::a) {
    request_sender_.send_intent(DismissBanner{view.banner->number});
  } else if (view.panel && button == Button::a) {
    request_sender_.send_intent(PanelAction{view.panel->number});
  } else if (view.prompt && verb_index < view.prompt->verbs.size()) {
    // The server stops a player who starts a conversation. Stopping first avoids a position
    // correction.
    movement_controller_.stop_walking();
    request_sender_.send_press(
        {view.prompt->target, view.prompt->verbs[verb_index], view.prompt->object});
  } else {
    return button == Button::a && movement_controller_.try_jump();
  }
  return true;
}

TimeOfDay WorldConnection::get_time_of_day() const {
  return compute_time_of_day(std::chrono::floor<Ticks>(get_clock().get_prediction_time()) +
                                 get_map_entry().world_clock_offset,
                             get_map_entry().day_length);
}

std::optional<Disconnect> WorldConnection::handle_message(Update update) {
  if (auto* notice = std::get_if<DisconnectNotice>(&update)) {
    return Disconnect{std::move(notice->reason), notice->should_reconnect
                                                     ? RetryPolicy::requested_by_server
                                                     : RetryPolicy::never};
  }

  std::visit(
      Overloaded{
          [&](MapEntry& map_entry) { handle_map_entry(std::move(map_entry)); },
          [&](Playhead& playhead) { handle_playhead(std::move(playhead)); },
          [&](Correction& correction) { movement_controller_.handle_correction(correction); },
          [&](RequestResult& result) {
            request_sender_.handle_response(std::move(result.rejection_reason));
          },
          [&](Synced& /*synced*/) { request_sender_.handle_response({}); },
          [&](PartyView& party) {
            replica_.apply_update(std::move(party));
            entity_index_.rebuild_companions();
          },
          [&](EntityView& entity) {
            map_loader_.handle_entity_view(entity);
            replica_.apply_update(std::move(entity));
          },
          [&](UiElementUpdate<Panel>& panel) {
            if (panel.element && panel.element->portrait) {
              map_loader_.request_asset(panel.element->portrait->image);
            }
            replica_.apply_update(std::move(panel));
          },
          [&](Cue& cue) {
            if (cue.sound) {
              map_loader_.request_asset(*cue.sound);
            }
            replica_.apply_update(std::move(cue));
          },
          [](DisconnectNotice& /*notice*/) {},
          [&](auto& state_update) { replica_.apply_update(std::move(state_update)); }},
      update);
  return std::nullopt;
}

std::optional<Disconnect> WorldConnection::handle_message(const SnapshotDelta& snapshot_delta) {
  clock_.handle_snapshot(snapshot_delta);
  replica_.apply_update(snapshot_delta);
  return std::nullopt;
}

std::optional<Disconnect> WorldConnection::handle_message(const protocol::Chunk& chunk) {
  if (!map_loader_.handle_chunk(chunk)) {
    return Disconnect{phrase::file_corrupt, RetryPolicy::never};
  }
  return std::nullopt;
}

void WorldConnection::handle_map_entry(MapEntry map_entry) {
  if (!has_joined() || get_map_entry().map != map_entry.map) {
    map_loader_.request_map(map_entry.map);
    is_playing_ = false;
    request_sender_.request_sync();
  }
  movement_controller_.handle_map_entry(map_entry);
  replica_.apply_update(std::move(map_entry));
  map_loader_.rebuild_collision_map();
}

void WorldConnection::handle_playhead(Playhead playhead) {
  const bool is_seek = replica_.is_seek(playhead);
  if (is_seek) {
    request_sender_.request_sync();
  }
  clock_.handle_playhead(playhead, is_seek);
  replica_.apply_update(std::move(playhead));
}

}  // namespace hearsay::client
