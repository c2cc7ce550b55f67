#include "client/core/movement_controller.h"

#include <algorithm>
#include <chrono>

#include "shared/core/limits.h"

namespace hearsay::client {

void MovementController::handle_map_entry(const MapEntry& map_entry) {
  if (!map_loader_.has_map()) {
    prediction_.emplace(map_entry);
  }
  if (replica_.has_map_entry() &&
      replica_.get_map_entry().arrival_sequence != map_entry.arrival_sequence) {
    prediction_.value().restart(map_entry.motion);
  }
  prediction_.value().set_speed_per_tick(map_entry.speed_per_tick);
}

void MovementController::handle_correction(const Correction& correction) {
  // Corrections are ignored until the current map has loaded, because the player cannot move before
  // then.
  if (map_loader_.has_current_map()) {
    prediction_.value().apply_correction(correction, clock_.get_prediction_time(),
                                         map_loader_.get_collision_map());
  }
}

void MovementController::advance(const MovementInputCallback& movement_input_callback) {
  // After a stall, skip the old ticks, whose inputs would reach the server too late.
  const auto tick = std::chrono::floor<Ticks>(clock_.get_prediction_time());
  next_input_tick_ = std::max(next_input_tick_, tick - (max_heading_lateness / 4));

  for (; next_input_tick_ <= tick; ++next_input_tick_) {
    const Point position = get_next_motion().start_position;
    set_heading(is_movement_blocked() || !movement_input_callback
                    ? std::nullopt
                    : movement_input_callback(position));
    sample_pose(next_input_tick_);
  }

  if (const View& view = replica_.get_view();
      view.prompt || view.dialogue_view || view.banner || view.panel) {
    min_jump_tick_ = std::max(min_jump_tick_,
                              next_input_tick_ + replica_.get_map_entry().jump_delay_after_prompt);
  }
}

bool MovementController::try_jump() {
  if (next_input_tick_ < min_jump_tick_ || replica_.get_view().is_down() ||
      replica_.get_view().playhead) {
    return false;
  }
  last_jump_tick_ = next_input_tick_;
  min_jump_tick_ = next_input_tick_ + replica_.get_map_entry().jump_duration + landing_duration;
  connection_.send(Jump{next_input_tick_});
  return true;
}

bool MovementController::is_movement_blocked() const {
  const View& view = replica_.get_view();
  return view.dialogue_view || view.panel || view.is_down() || request_sender_.is_press_pending();
}

MovementState MovementController::get_movement() const {
  return get_next_motion().movement;
}

Pose MovementController::sample_pose(Time time) {
  return prediction_.value().sample_pose(time, map_loader_.get_collision_map());
}

MotionSegment MovementController::get_next_motion() const {
  return prediction_.value().get_motion_at(next_input_tick_, map_loader_.get_collision_map());
}

void MovementController::set_heading(std::optional<Heading> heading) {
  if (const auto input = prediction_.value().set_heading(next_input_tick_, heading,
                                                         map_loader_.get_collision_map())) {
    connection_.send(*input);
  }
}

}  // namespace hearsay::client
