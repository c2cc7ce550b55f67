#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "server/script/program/program.h"
#include "shared/messages/animations.h"

namespace hearsay {

// The definitions of behaviour trees, and of the action points and cells that they use.

enum class RoutineNodeId : std::uint32_t {};

// A time-of-day range, in minutes since midnight. The range may extend past the next midnight.
struct TimeWindow {
  int start_minute = 0;
  int end_minute = 0;
};

struct RoutineNode {
  enum class Kind : std::uint8_t {
    test,
    action,
    wait,
    sequence,
    selector,
    random,
    repeat,
    subtree
  };

  Kind kind = Kind::test;
  std::string label;  // An approximation of the node's source text.
  std::optional<TimeWindow> time_window;
  std::optional<script::Expression> condition;
  std::vector<RoutineNodeId> children;
  std::vector<script::Expression> actions;
  // If true, an action node waits for its walk or animation to end.
  bool waits_for_completion = true;
  // The duration of a wait node. If nullopt and `name` is empty, the node waits indefinitely.
  std::optional<Ticks> duration;
  // The name of a subtree, or of the NPC property that holds a wait's duration.
  std::string name;
  // The iteration count of a repeat node. 0 repeats until the child fails.
  std::uint32_t repeat_count = 0;
  SourceLocation source_location;
};

struct ActionPoint {
  std::string type;
  // The animation names, indexed by AnimationState::Phase.
  std::array<std::string, 3> animations;
};

struct Cell {
  Box area;
  std::vector<Point> polygon;
  // The cell's action points, keyed by type. The empty key lists all action points.
  SortedMap<std::string, std::vector<EntityId>> action_points;
};

struct Location {
  MapId map{};
  Point position;
  HEARSAY_FIELDS(map, position)
};

// A warp or a door that leads to another map.
struct MapExit {
  EntityId entity{};
  Location destination;
  HEARSAY_FIELDS(entity, destination)
};

struct Holiday {
  std::string display_name;
  int day = 1;  // The day of the year.
};

struct Calendar {
  int days_in_year = 112;
  // The relative frequency of each weather type.
  Items weather_weights{{"cloud", 3}, {"rain", 2}, {"sun", 5}};
  SortedMap<std::string, Holiday> holidays;
};

}  // namespace hearsay
