#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "client/core/motion_history.h"
#include "shared/messages/intents.h"
#include "shared/messages/updates.h"

namespace hearsay::client {

// Client-side prediction of the local player's body. Inputs are applied immediately and reconciled
// with the server's corrections.
class Prediction {
 public:
  explicit Prediction(const MapEntry& map_entry)
      : motion_history_{map_entry.motion},
        speed_per_tick_{map_entry.speed_per_tick},
        min_input_tick_{map_entry.motion.start_tick} {}

  // Applies `heading` from `tick`. Returns the input to send to the server, or `std::nullopt` if
  // the movement does not change.
  std::optional<Walk> set_heading(Ticks tick, std::optional<Heading> heading,
                                  const CollisionMap& collision_map);

  // Restarts from `motion` after a teleport, and discards the inputs in flight, which the server
  // ignores.
  void restart(const MotionSegment& motion);
  void set_speed_per_tick(Millimetres speed_per_tick) { speed_per_tick_ = speed_per_tick; }
  // Rewinds to the server's `correction`, replays the unacknowledged inputs, and starts to smooth
  // the visible error from `time`.
  void apply_correction(const Correction& correction, Time time, const CollisionMap& collision_map);

  [[nodiscard]] MotionSegment get_motion_at(Ticks tick, const CollisionMap& collision_map) const {
    return motion_history_.get_motion_at(tick, collision_map);
  }
  // Returns the pose to draw at `time`, including correction smoothing, and discards the earlier
  // history.
  Pose sample_pose(Time time, const CollisionMap& collision_map);

  // Returns the number of corrections that changed the body's position.
  [[nodiscard]] int get_position_correction_count() const { return position_correction_count_; }

 private:
  void apply_input(const Walk& input, const CollisionMap& collision_map);

  MotionHistory motion_history_;
  Millimetres speed_per_tick_;
  Ticks min_input_tick_;
  std::deque<Walk> recent_inputs_;
  std::uint32_t sent_input_count_ = 0;

  // The displacement caused by the last correction, which is smoothed out when the body is drawn.
  Point smoothing_offset_;
  Time smoothing_end_time_{};
  int position_correction_count_ = 0;
};

}  // namespace hearsay::client
