#pragma once

#include <optional>
#include <string_view>

#include "server/sim/step_context.h"

namespace hearsay::sim {

inline constexpr Millimetres max_landing_distance = 2 * metre;

// Returns the collision-free location nearest to `target`, or nullopt if there is none within
// `max_landing_distance`.
std::optional<Location> find_free_location(const Content& content, Location target);

// Returns a free location near the entity `destination_name`, or else the first spawn point of the
// map with that name. Returns nullopt if there is no such location.
std::optional<Location> resolve_warp_destination(const Content& content,
                                                 std::string_view destination_name);

// Moves `player` to `destination` and closes any conversation. The carried object moves too, but
// the companions do not.
void teleport_player(const StepContext& context, Player& player, Location destination);

// Teleports `player` and the companions to the entity or map `destination_name`. Emits a warning if
// `destination_name` cannot be resolved.
void warp_party(const StepContext& context, Player& player, std::string_view destination_name);

}  // namespace hearsay::sim
