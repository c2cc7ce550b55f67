#include "client/core/prediction.h"

#include <algorithm>
#include <chrono>
#include <optional>

namespace hearsay::client {
namespace {

constexpr Time correction_smoothing_duration = 200ms;

// The maximum size of `recent_inputs_`, beyond which the oldest input is discarded. A connection
// times out before this many inputs can be unacknowledged.
constexpr std::size_t max_recent_inputs = 256;

}  // namespace

std::optional<Walk> Prediction::set_heading(Ticks tick, std::optional<Heading> heading,
                                            const CollisionMap& collision_map) {
  const Walk input{std::max(tick, min_input_tick_), heading};
  const MovementState movement = motion_history_.get_motion_at(input.tick, collision_map).movement;
  if (apply_movement_input(movement, heading, speed_per_tick_) == movement) {
    return std::nullopt;
  }

  apply_input(input, collision_map);
  ++sent_input_count_;
  recent_inputs_.push_back(input);
  if (recent_inputs_.size() > max_recent_inputs) {
    recent_inputs_.pop_front();
  }
  return input;
}

void Prediction::restart(const MotionSegment& motion) {
  motion_history_ = MotionHistory{motion};
  min_input_tick_ = motion.start_tick;
  recent_inputs_.clear();
  smoothing_end_time_ = {};
}

void Prediction::apply_correction(const Correction& correction, Time time,
                                  const CollisionMap& collision_map) {
  const Point drawn_position = sample_pose(time, collision_map).position;
  const Ticks tick =
      std::max({std::chrono::ceil<Ticks>(time), min_input_tick_, correction.motion.start_tick});
  const Point predicted_position =
      motion_history_.get_motion_at(tick, collision_map).start_position;

  MotionSegment motion = correction.motion;
  motion.movement.is_talking = false;
  motion_history_.add(motion);
  min_input_tick_ = motion.start_tick;
  while (recent_inputs_.size() > sent_input_count_ - correction.acknowledged_walk_count) {
    recent_inputs_.pop_front();
  }
  for (const Walk& unacknowledged_input : recent_inputs_) {
    apply_input(
        {std::max(unacknowledged_input.tick, min_input_tick_), unacknowledged_input.heading},
        collision_map);
  }

  position_correction_count_ +=
      motion_history_.get_motion_at(tick, collision_map).start_position == predicted_position ? 0
                                                                                              : 1;
  smoothing_offset_ = drawn_position - motion_history_.sample_pose(time, collision_map).position;
  smoothing_end_time_ = time + correction_smoothing_duration;
}

Pose Prediction::sample_pose(Time time, const CollisionMap& collision_map) {
  Pose pose = motion_history_.sample_pose(time, collision_map);
  if (time < smoothing_end_time_) {
    pose.position = interpolate_point(pose.position, pose.position + smoothing_offset_,
                                      (smoothing_end_time_ - time).count(),
                                      correction_smoothing_duration.count());
  }
  return pose;
}

void Prediction::apply_input(const Walk& input, const CollisionMap& collision_map) {
  const MotionSegment previous_motion = motion_history_.get_motion_at(input.tick, collision_map);
  motion_history_.add(
      {previous_motion.start_tick, previous_motion.start_position,
       apply_movement_input(previous_motion.movement, input.heading, speed_per_tick_)});
  min_input_tick_ = input.tick;
}

}  // namespace hearsay::client
