#include "server/sim/routines/inspection.h"

#include <ranges>

#include "server/sim/routines/tasks.h"

namespace hearsay::sim {

NpcReport inspect_npc(const World& world, const Content& content, BodyId id) {
  const NpcState& npc = world.npcs[id];
  const Map& map = content.maps[world.bodies[id].map];
  NpcReport report{map.name, world.bodies[id].position + map.origin, get_activity_name(npc.task),
                   npc.behaviour_tree.routine};
  if (world.combat_states.contains(id)) {
    report.activity = "fighting";
  } else if (npc.conversation_count > 0) {
    report.activity += ", and talking";
  } else if (npc.task.navigation.is_search_pending) {
    report.activity += ", and waiting for a path";
  }

  for (const TreeFrame& frame : npc.behaviour_tree.stack) {
    const RoutineNode& node = content.routine_nodes[frame.node];
    report.nodes.push_back(to_string(node.source_location) + ": " + node.label);
  }
  report.claimed_point =
      npc.task.claimed_point ? content.entities[*npc.task.claimed_point].name : "";
  for (const Point waypoint : npc.task.navigation.waypoints | std::views::reverse) {
    report.path.push_back(waypoint + map.origin);
  }
  return report;
}

}  // namespace hearsay::sim
