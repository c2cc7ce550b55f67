#pragma once

#include <optional>

#include "server/content/maps/tiled/map.h"
#include "server/model/content.h"

namespace hearsay::content {

struct SpawnPoints {
  Point start;
  Point guide;  // The guide NPC's position, at most three tiles from `start`.
};

// Returns positions for the player start and the guide NPC on the first map of `content`, which was
// compiled from `map`. If `start` is nullopt, the start position is the centre of the largest
// connected walkable region, preferring painted tiles. Returns nullopt if `start` is nullopt and no
// tile is walkable.
std::optional<SpawnPoints> find_spawn_points(const Content& content, const tiled::Map& map,
                                             std::optional<Point> start);

}  // namespace hearsay::content
