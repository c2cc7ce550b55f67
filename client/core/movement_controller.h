#pragma once

#include <functional>
#include <optional>

#include "client/core/map_loader.h"
#include "client/core/prediction.h"
#include "client/core/replica.h"
#include "client/core/request_sender.h"
#include "client/core/server_clock.h"

namespace hearsay::client {

// A callback that is invoked with the player's `position` at the start of each tick, unless
// movement is blocked. Returns the heading to walk along, or `std::nullopt` to stop.
using MovementInputCallback = std::function<std::optional<Heading>(Point position)>;

// Moves the local player: it reads the movement input once per tick, predicts the result, and sends
// each change of heading and each jump to the server.
class MovementController {
 public:
  MovementController(SecureConnection& connection, const Replica& replica,
                     const MapLoader& map_loader, const RequestSender& request_sender,
                     const ServerClock& clock)
      : connection_{connection},
        replica_{replica},
        map_loader_{map_loader},
        request_sender_{request_sender},
        clock_{clock} {}

  // Starts or restarts the prediction from `map_entry`. Call this before the replica stores
  // `map_entry`.
  void handle_map_entry(const MapEntry& map_entry);
  void handle_correction(const Correction& correction);

  // Runs each tick up to the prediction time, with the heading from `movement_input_callback`.
  void advance(const MovementInputCallback& movement_input_callback);
  // Stops the player at the next tick.
  void stop_walking() { set_heading(std::nullopt); }
  // Starts a jump at the next tick. Returns false if the player cannot jump now.
  bool try_jump();

  // Returns whether movement is blocked: a conversation or panel is open, a press awaits its
  // response, or the party leader has zero health.
  [[nodiscard]] bool is_movement_blocked() const;
  // Returns the player's movement in the next tick, unless the movement input changes it.
  [[nodiscard]] MovementState get_movement() const;
  // Returns the pose to draw at `time`, and discards the earlier history.
  Pose sample_pose(Time time);
  [[nodiscard]] std::optional<Ticks> get_last_jump_tick() const { return last_jump_tick_; }
  [[nodiscard]] int get_position_correction_count() const {
    return prediction_ ? prediction_->get_position_correction_count() : 0;
  }

 private:
  [[nodiscard]] MotionSegment get_next_motion() const;
  void set_heading(std::optional<Heading> heading);

  SecureConnection& connection_;
  const Replica& replica_;
  const MapLoader& map_loader_;
  const RequestSender& request_sender_;
  const ServerClock& clock_;
  std::optional<Prediction> prediction_;
  Ticks next_input_tick_{};
  std::optional<Ticks> last_jump_tick_;
  Ticks min_jump_tick_{};
};

}  // namespace hearsay::client
