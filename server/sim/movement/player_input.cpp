#include "server/sim/movement/player_input.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/sim/movement/bodies.h"

namespace hearsay::sim {
namespace {

Point& get_history_entry(MovementInputState& movement_input, Ticks tick) {
  return movement_input.position_history[tick.count() % movement_input.position_history.size()];
}

// Returns the motion that the body will have after all of its queued walks have started.
MotionSegment predict_final_motion(const StepContext& context, const Player& player) {
  const Body& body = context.get_body(player);
  MotionSegment motion{context.world.now, body.position, body.movement};
  for (const Walk& walk : player.movement_input.pending_walks) {
    motion = {walk.tick, predict_position(context, body.map, motion, walk.tick),
              apply_movement_input(motion.movement, walk.heading,
                                   context.content.rules.player_speed_per_tick)};
  }
  return motion;
}

void send_correction(const StepContext& context, const Player& player,
                     const MotionSegment& motion) {
  context.send_event(player, Correction{motion, player.movement_input.received_walk_count});
}

MotionSegment resimulate_walk(const StepContext& context, Player& player, const Walk& walk) {
  Body& body = context.get_body(player);
  body.movement = apply_movement_input(body.movement, walk.heading,
                                       context.content.rules.player_speed_per_tick);
  const MotionSegment motion{walk.tick, get_history_entry(player.movement_input, walk.tick),
                             body.movement};

  Point position = motion.start_position;
  for (Ticks tick = walk.tick; tick < context.world.now; ++tick) {
    position =
        predict_position(context, body.map, {tick, position, body.movement}, tick + Ticks{1});
    get_history_entry(player.movement_input, tick + Ticks{1}) = position;
  }
  player.movement_input.zones_checked_tick =
      std::min(player.movement_input.zones_checked_tick, walk.tick);
  set_body_position(context, player.body, position);
  context.output.motions.push_back({player.body, motion});
  return motion;
}

}  // namespace

void handle_walk_input(const StepContext& context, Player& player, const Walk& walk) {
  MovementInputState& movement_input = player.movement_input;
  ++movement_input.received_walk_count;
  if (movement_input.is_loading_map) {
    return;
  }
  if (player.conversation || player.is_down()) {
    if (walk.heading) {
      send_correction(context, player, predict_final_motion(context, player));
    }
    return;
  }

  const Ticks now = context.world.now;
  const Ticks earliest_tick =
      std::max(movement_input.earliest_input_tick, now - max_heading_lateness);
  const Walk clamped_walk{std::max(earliest_tick, std::min(walk.tick, now + max_heading_lead)),
                          walk.heading};
  movement_input.earliest_input_tick = clamped_walk.tick;

  std::optional<MotionSegment> applied_motion;
  if (clamped_walk.tick <= now) {
    applied_motion = resimulate_walk(context, player, clamped_walk);
  } else {
    std::erase_if(movement_input.pending_walks,
                  [&](const Walk& other) { return other.tick == clamped_walk.tick; });
    movement_input.pending_walks.push_back(clamped_walk);
  }
  if (clamped_walk.tick != walk.tick) {
    send_correction(context, player,
                    applied_motion ? *applied_motion : predict_final_motion(context, player));
  }
}

void apply_pending_walk(const StepContext& context, Player& player) {
  MovementInputState& movement_input = player.movement_input;
  get_history_entry(movement_input, context.world.now) = context.get_body(player).position;

  if (!movement_input.pending_walks.empty() &&
      movement_input.pending_walks.front().tick == context.world.now) {
    resimulate_walk(context, player, movement_input.pending_walks.front());
    movement_input.pending_walks.erase(movement_input.pending_walks.begin());
  }
}

void wait_for_map_load(const StepContext& context, Player& player) {
  const Body& body = context.get_body(player);
  set_body_movement(context, player.body, {body.movement.heading});

  MovementInputState& movement_input = player.movement_input;
  movement_input.pending_walks.clear();
  movement_input.position_history.fill(body.position);
  movement_input.earliest_input_tick = context.world.now;
  movement_input.is_loading_map = true;
  ++movement_input.arrival_sequence;
}

void handle_map_loaded(Player& player, MapLoaded map_loaded) {
  player.movement_input.is_loading_map =
      player.movement_input.is_loading_map &&
      map_loaded.arrival_sequence < player.movement_input.arrival_sequence;
}

void resend_motion(const StepContext& context, Player& player) {
  if (!player.movement_input.is_loading_map) {
    const MotionSegment motion = predict_final_motion(context, player);
    player.movement_input.earliest_input_tick =
        std::max(player.movement_input.earliest_input_tick, motion.start_tick);
    send_correction(context, player, motion);
  }
}

Point get_past_position(const Player& player, Ticks tick) {
  return player.movement_input
      .position_history[tick.count() % player.movement_input.position_history.size()];
}

void stop_movement(const StepContext& context, Player& player) {
  MotionSegment motion = predict_final_motion(context, player);
  if (std::exchange(motion.movement.speed_per_tick, 0) != 0) {
    player.movement_input.earliest_input_tick = motion.start_tick;
    send_correction(context, player, motion);
  }

  // Applying the remaining movement early gives no advantage, because no new heading can start
  // before that movement would have ended.
  player.movement_input.pending_walks.clear();
  player.movement_input.position_history.fill(motion.start_position);
  if (const Body& body = context.get_body(player);
      body.position != motion.start_position || body.movement != motion.movement) {
    set_body_position(context, player.body, motion.start_position);
    set_body_movement(context, player.body, motion.movement);
  }
}

}  // namespace hearsay::sim
