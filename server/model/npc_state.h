#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/model/routines.h"

namespace hearsay {

// The runtime state of NPCs. The state is plain data, so a checkpoint can be written at any tick.

// A command that a routine or a script has issued to an NPC.
struct NpcCommand {
  enum class Kind : std::uint8_t {
    use_named,
    use_of_type,
    use_listed,
    walk_to,
    walk_to_next_stop,
    wander,
    leave,
    leave_immediately,
    animate
  };
  Kind kind = Kind::leave;
  std::string name;
  HEARSAY_FIELDS(kind, name)
};

struct NavigationState {
  Location goal;
  Millimetres goal_radius = 0;
  // The exit at which the path leaves this map, if the goal is on another map.
  std::optional<MapExit> exit;
  // The remaining waypoints in reverse order: the next waypoint is last.
  std::vector<Point> waypoints;
  bool is_search_pending = false;
  // The distance to the next waypoint when the last segment began.
  std::optional<Millimetres> previous_distance;
  int retry_count = 0;
  // The number of extra moves at the goal, to avoid another NPC or to follow a mount.
  int detour_count = 0;
  HEARSAY_FIELDS(goal, goal_radius, exit, waypoints, is_search_pending, previous_distance,
                 retry_count, detour_count)
};

struct Task {
  enum class Phase : std::uint8_t { idle, walking, entering, looping, leaving, animating };
  Phase phase = Phase::idle;
  Ticks end_tick{};  // The tick at which the current path segment or animation ends.
  std::optional<NpcCommand> command;
  bool has_failed = false;
  NavigationState navigation;
  std::optional<EntityId> claimed_point;
  Point approach_position;  // The position from which the NPC snapped to the action point's pivot.
  std::optional<EntityId> last_claimed_point;
  std::optional<EntityId> opened_door;  // A door that the NPC has opened and must close.
  std::uint32_t visited_stop_count = 0;
  bool faces_nearby_players = true;
  HEARSAY_FIELDS(phase, end_tick, command, has_failed, navigation, claimed_point, approach_position,
                 last_claimed_point, opened_door, visited_stop_count, faces_nearby_players)

  [[nodiscard]] bool is_at_point() const {
    return phase >= Phase::entering && phase <= Phase::leaving;
  }
  [[nodiscard]] bool is_busy() const {
    return command || (phase != Phase::idle && phase != Phase::looping);
  }
};

struct TreeFrame {
  RoutineNodeId node{};
  std::uint32_t child_index = 0;
  std::uint32_t iteration_count = 0;
  std::optional<Ticks> end_tick;  // The tick at which the node's wait or time window ends.
  // The tick at which an earlier child's time window begins.
  std::optional<Ticks> reevaluation_tick;
  bool is_waiting_for_task = false;
  HEARSAY_FIELDS(node, child_index, iteration_count, end_tick, reevaluation_tick,
                 is_waiting_for_task)
};

struct BehaviourTreeState {
  // The routine name, or empty if the NPC has no routine or its routine was stopped.
  std::string routine;
  std::vector<TreeFrame> stack;  // The path from the root to the running node.
  // The tick at which the routine restarts. Applies only while `stack` is empty.
  Ticks restart_tick{};
  int consecutive_failure_count = 0;
  bool is_queued = false;
  HEARSAY_FIELDS(routine, stack, restart_tick, consecutive_failure_count, is_queued)
};

struct NpcState {
  Random random;
  std::optional<Ticks> wake_tick;
  int conversation_count = 0;
  // The NPC's name. `name` and `home` together identify the NPC after a reload.
  std::string name;
  Point home;
  Task task;
  BehaviourTreeState behaviour_tree;
  std::optional<Ticks> next_gossip_tick;
  HEARSAY_FIELDS(random, wake_tick, conversation_count, name, home, task, behaviour_tree,
                 next_gossip_tick)
};

}  // namespace hearsay
