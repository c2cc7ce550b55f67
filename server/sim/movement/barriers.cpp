#include "server/sim/movement/barriers.h"

#include <algorithm>

#include "server/sim/movement/bodies.h"
#include "server/sim/movement/player_input.h"

namespace hearsay::sim {
namespace {

constexpr Ticks motion_resend_interval{10};
constexpr Ticks motion_resend_duration = 2s;

void resend_motion_near_change(const StepContext& context, const BarrierChange& barrier_change) {
  const auto [min_corner, max_corner] = barrier_change.area;
  const Millimetres max_walk_distance = context.content.rules.player_speed_per_tick *
                                        static_cast<int>(motion_resend_duration.count());
  const Millimetres distance =
      max_walk_distance + std::max(max_corner.x - min_corner.x, max_corner.y - min_corner.y);

  for (const BodyId id : find_bodies_near(
           context, {barrier_change.map, interpolate_point(min_corner, max_corner, 1, 2)},
           distance)) {
    const Body& body = context.world.bodies[id];
    set_body_movement(context, id, body.movement);
    if (Player* player = context.find_controlling_player(id)) {
      resend_motion(context, *player);
    }
  }
}

}  // namespace

void set_barrier(const StepContext& context, MapId map, const Barrier& barrier, bool is_active) {
  if (context.world.collision_maps[map].set_barrier(barrier, is_active)) {
    auto& barrier_changes = context.world.barrier_changes;
    std::erase_if(barrier_changes, [&](const BarrierChange& old_change) {
      return old_change.map == map && old_change.area == barrier.box;
    });
    barrier_changes.push_back({map, barrier.box, context.world.now});
  }
}

void resend_motion_near_barriers(const StepContext& context) {
  const Ticks now = context.world.now;
  std::erase_if(context.world.barrier_changes, [&](const BarrierChange& old_change) {
    return now - old_change.change_tick > motion_resend_duration;
  });

  for (const BarrierChange& barrier_change : context.world.barrier_changes) {
    if ((now - barrier_change.change_tick) % motion_resend_interval == Ticks{1}) {
      resend_motion_near_change(context, barrier_change);
    }
  }
}

}  // namespace hearsay::sim
