#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/core/body_sampler.h"
#include "client/core/connection_clock.h"
#include "client/core/entity_index.h"
#include "client/core/map_loader.h"
#include "client/core/movement_controller.h"
#include "client/core/replica.h"
#include "client/core/request_sender.h"
#include "shared/core/time_of_day.h"

namespace hearsay::client {

enum class Button : std::uint8_t { a, x };

// Owns the client's components for the lifetime of one connection, and dispatches each received
// message to them.
class WorldConnection {
 public:
  WorldConnection(protocol::ClientTransport& transport, Profile& profile,
                  const JoinSettings& settings)
      : settings_{settings},
        secure_connection_{transport, profile, settings},
        map_loader_{secure_connection_, profile, replica_, settings.downloads_assets} {}

  // Processes received messages and advances the player's movement. Returns a `Disconnect` if the
  // connection has ended, after which this object must not be updated again.
  std::optional<Disconnect> update(Time now, const MovementInputCallback& movement_input_callback);

  [[nodiscard]] bool has_joined() const { return replica_.has_map_entry(); }
  // Returns the download progress, from 0 to 1.
  [[nodiscard]] double get_download_progress() const { return map_loader_.get_download_progress(); }

  // Returns whether the map has loaded and play has begun. The functions declared below require
  // `is_playing()` to be true.
  [[nodiscard]] bool is_playing() const { return is_playing_; }

  // Dispatches `Button::a` to the first displayed element, in priority order: conversation, banner,
  // panel, prompt. If none is displayed, it starts a jump. `Button::x` applies only to the prompt.
  // Returns false if `button` currently has no effect.
  bool press_button(Button button);

  [[nodiscard]] const View& get_view() const { return replica_.get_view(); }
  [[nodiscard]] const MapEntry& get_map_entry() const { return replica_.get_map_entry(); }
  [[nodiscard]] const ClientMap& get_map() const { return map_loader_.get_map(); }
  [[nodiscard]] TimeOfDay get_time_of_day() const;
  // Translates a name, a verb or one of the client's built-in strings into the player's language.
  [[nodiscard]] std::string translate(std::string_view text) const {
    return translate_text(get_map_entry().translations, text);
  }

  Replica& get_replica() { return replica_; }
  [[nodiscard]] const Replica& get_replica() const { return replica_; }
  RequestSender& get_request_sender() { return request_sender_; }
  [[nodiscard]] const RequestSender& get_request_sender() const { return request_sender_; }
  BodySampler& get_body_sampler() { return body_sampler_; }
  [[nodiscard]] const MapLoader& get_map_loader() const { return map_loader_; }
  [[nodiscard]] const EntityIndex& get_entity_index() const { return entity_index_; }
  [[nodiscard]] const MovementController& get_movement_controller() const {
    return movement_controller_;
  }
  [[nodiscard]] const ServerClock& get_clock() const { return clock_.get_server_clock(); }
  [[nodiscard]] const SecureConnection& get_secure_connection() const { return secure_connection_; }

 private:
  std::optional<Disconnect> handle_message(Update update);
  std::optional<Disconnect> handle_message(const SnapshotDelta& snapshot_delta);
  std::optional<Disconnect> handle_message(const protocol::Chunk& chunk);
  void handle_map_entry(MapEntry map_entry);
  void handle_playhead(Playhead playhead);

  const JoinSettings& settings_;
  SecureConnection secure_connection_;
  Replica replica_;
  MapLoader map_loader_;
  ConnectionClock clock_{replica_.get_view().playhead};
  RequestSender request_sender_{secure_connection_, replica_};
  EntityIndex entity_index_{replica_, map_loader_};
  MovementController movement_controller_{secure_connection_, replica_, map_loader_,
                                          request_sender_, get_clock()};
  BodySampler body_sampler_{settings_.name,       replica_,   map_loader_, entity_index_,
                            movement_controller_, get_clock()};

  // The `arrival_sequence` of the last map entry that was acknowledged to the server.
  std::uint32_t acknowledged_map_entry_ = 0;
  bool is_playing_ = false;
};

}  // namespace hearsay::client
