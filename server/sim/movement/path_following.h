#pragma once

#include <optional>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file moves server-controlled bodies around obstacles, one tick at a time.

inline constexpr Ticks replanning_interval{10};
// The node limit of a search in `walk_towards`. A search that exceeds the limit returns no path.
inline constexpr int max_nodes_per_chase_path = 600;

// Steers body `id` towards `goal`, replanning `path` as needed. Must be called once per tick. Stops
// the body and returns false if `goal` is within `goal_radius` and in line of sight, if no path is
// found, or if `speed_per_tick` is 0.
bool walk_towards(const StepContext& context, BodyId id, PathState& path, Point goal,
                  Millimetres goal_radius, Millimetres speed_per_tick);

// Stops body `id`, and turns the body towards `facing_target` if `facing_target` is set.
void stop_body(const StepContext& context, BodyId id, std::optional<Point> facing_target = {});

}  // namespace hearsay::sim
