#pragma once

#include <optional>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file navigates an NPC to a location on any map. The NPC walks in straight segments, and is
// not updated during a segment.

enum class NavigationStatus : std::uint8_t { in_progress, arrived, failed };

// Starts to navigate `npc` to `goal`. If `goal` is obstructed, any position within `goal_radius` is
// accepted.
void begin_navigation(const StepContext& context, BodyId npc, Location goal,
                      Millimetres goal_radius);

// Runs the pending path search of `npc`. Must be called when `npc` reaches the front of
// `path_search_queue`.
void run_navigation_search(const StepContext& context, BodyId npc);

// Starts the next segment or passes through a map exit, and returns the navigation status. Must be
// called when a segment or a search has finished.
NavigationStatus advance_navigation(const StepContext& context, BodyId npc);

// Returns the first warp or door on the route from `origin` to `goal` that has the fewest map
// changes, or nullopt if there is no route. Ties are broken by distance.
std::optional<MapExit> find_next_map_exit(const Content& content, Location origin, MapId goal);

}  // namespace hearsay::sim
