#pragma once

#include <string>
#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// A diagnostic report for operators on an NPC's current activity and behaviour tree state.
struct NpcReport {
  std::string map;
  Point position;  // The position is in Tiled's coordinates.
  std::string activity;
  std::string routine;
  std::vector<std::string> nodes;  // Lists the nodes from the root to the running node.
  std::string claimed_point;
  std::vector<Point> path;
};

NpcReport inspect_npc(const World& world, const Content& content, BodyId id);

}  // namespace hearsay::sim
