#pragma once

// The static content of a world, which is immutable after it is loaded.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/model/definitions.h"
#include "server/model/event_types.h"
#include "server/model/indexed_table.h"
#include "server/model/routines.h"
#include "server/script/interpreter/host.h"
#include "shared/core/bytes.h"
#include "shared/messages/client_map.h"
#include "shared/messages/localized_strings.h"
#include "shared/spatial/collision_mask.h"
#include "shared/spatial/polygon.h"

namespace hearsay {

namespace sim {
struct EntityClass;
}

enum class InteractionShape : std::uint8_t {
  radial,       // The interaction area is each entity's own range.
  forward_box,  // The interaction area is a box in front of the player.
};

struct Rules {
  Millimetres player_speed_per_tick = 200;
  Millimetres npc_speed_per_tick = 70;
  Millimetres body_radius = 300;
  Millimetres view_distance = 24 * metre;
  // The interaction range of an entity that specifies none.
  Millimetres default_interaction_range = 2 * metre;
  InteractionShape interaction_shape = InteractionShape::radial;
  Millimetres interaction_box_size = 1500;  // The side length of the box for `forward_box`.
  // The distance from the player to the centre of the box for `forward_box`.
  Millimetres interaction_box_offset = 1500;
  Ticks focus_interval{4};
  Ticks interaction_grace_period{10};
  Ticks banner_duration = 3s;
  // The timeout for an inactive player. When it expires, the player leaves any conversation and
  // releases any carried object.
  Ticks idle_timeout = 120s;
  // The minimum time between one entity's on_focus and on_unfocus hooks.
  Ticks focus_hook_cooldown{6};
  Ticks jump_duration{10};
  Ticks jump_delay_after_prompt{10};  // How long jumping stays disabled after a prompt disappears.
  Ticks flash_duration = 2s;
  Millimetres split_distance = 3 * metre;
  int bag_slots = 100;
  Ticks day_length = 24min;
  Millimetres trade_range = 4 * metre;
  Millimetres chat_range = 12 * metre;
  Ticks chat_interval = 2s;  // The average interval between messages after a burst.
  int max_companions = 3;
  CombatStats player_stats;
  int experience_per_level = 10;  // Completing level N requires N times this much experience.
  Millimetres attack_range = 1500;
  Ticks attack_cooldown{12};
  Ticks revive_window = 10s;           // How long a fully downed party can still be revived.
  Ticks overhead_line_cooldown = 20s;  // The minimum time between overhead lines for one player.
  Ticks min_absence_for_recap = 30min;
  script::Saliency saliency = script::Saliency::random_best_least_recently_seen;
};

struct ObjectType {
  std::string display_name;
  std::string definition;
  std::vector<std::string> parts;
  std::string pick_up_sound;
  std::string put_down_sound;
  std::optional<ImageRegion> appearance;
};

// The definition of a carryable object. Every part that an object can split into is an entity from
// load time, so entities are never created or destroyed.
struct CarryableDefinition {
  std::string type;
  std::optional<ImageRegion> appearance;
  std::optional<EntityId> initial_slot;
  bool returns_to_slot = false;           // If true, `initial_slot` is the object's home slot.
  std::optional<EntityId> parent_object;  // For a part, the object that it is split from.
  std::vector<EntityId> parts;
};

// The definition of an entity, which is anything that is placed on a map.
struct EntityDefinition {
  std::string name;
  std::string display_name;
  const sim::EntityClass* entity_class = nullptr;
  MapId map{};
  Point position;
  Box area;
  std::vector<std::string> verbs;
  Millimetres range = 0;
  std::optional<script::Expression> condition;
  bool starts_enabled = true;
  bool starts_open = false;
  // If true, the entity's state belongs to the world instead of to each player.
  bool is_shared = false;
  // True if the entity has an on_focus or an on_unfocus hook.
  bool has_focus_hooks = false;
  std::string script;
  // True if the entity can have a quest marker for at least one player.
  bool has_quest_marker = false;
  // If true, the entity's dialogue is a separate script that `script` calls.
  bool has_separate_dialogue = false;
  std::vector<std::string> tags;  // The entity's tags. The first tag is the entity's name.
  std::optional<BodyId> body;
  // The obstacle that is active while the entity is closed.
  std::optional<Barrier> barrier;
  std::optional<CarryableDefinition> carryable;
  // The action point that the entity provides. A mount is its own action point.
  std::optional<ActionPoint> action_point;
  // Whether the entity can move to another map. Applies only to an NPC.
  bool can_change_maps = false;
  std::optional<EntityId> puzzle;  // The puzzle whose area contains this entity.
  EntityProperties properties;
  std::vector<Point> polygon;  // The shape of a zone, or empty if the zone fills `area`.
};

struct Npc {
  EntityId entity{};
  Heading facing = Heading::south;

  bool is_hostile = false;
};

struct Map {
  std::string name;
  StaticCollision static_collision;
  std::vector<Point> spawn_points;
  // The largest interaction range of the map's entities.
  Millimetres max_interaction_range = 0;
  // The largest detection range of the map's hostile NPCs.
  Millimetres max_detection_range = 0;
  FileHash client_map_hash{};
  // The offset that is added to each saved position, so that an infinite map can grow.
  Point origin;
  // The map's cells, smallest first. The last cell covers the remainder of the map.
  std::vector<Cell> cells{1};
  std::vector<MapExit> exits;
};

// Returns the smallest cell of `map` that contains `position`.
template <class MapType>
auto& find_cell(MapType& map, Point position) {
  return *std::find_if(map.cells.begin(), map.cells.end() - 1,
                       [&](const Cell& cell) { return is_in_zone(cell, position); });
}

struct Translation {
  std::string language;
  std::unordered_map<LineId, script::Pattern> lines;
  TranslationTable phrases;
  TranslationTable client_phrases;  // The subset of `phrases` that the client needs.
};

// Each table maps a former name to the current name.
struct RenameTables {
  SortedMap<std::string, std::string> items;
  SortedMap<std::string, std::string> entities;
  SortedMap<std::string, std::string> maps;
  SortedMap<std::string, std::string> scripts;
  SortedMap<std::string, std::string> states;
  SortedMap<std::string, std::string> variables;
  SortedMap<std::string, std::string> quests;
  SortedMap<std::string, std::string> members;
};

struct Content {
  std::string name;
  std::string language;  // The source language of the content.
  Rules rules;
  IdVector<MapId, Map> maps;
  MapId start_map{};
  IdVector<EntityId, EntityDefinition> entities;
  IdVector<BodyId, Npc> npcs;
  IndexedTable<Item> items;
  IndexedTable<Quest> quests;
  IndexedTable<Shop> shops;
  IndexedTable<TradeTable> trades;
  SortedMap<std::string, PartyMemberDefinition> members;
  IdVector<AnimationId, Animation> animations;
  IdVector<RoutineNodeId, RoutineNode> routine_nodes;
  SortedMap<std::string, RoutineNodeId> routines;
  Calendar calendar;
  SortedMap<std::string, EventType> events;
  Newspaper newspaper;
  std::string recap_title = "Last time on {0}…";
  bool has_gossip = false;          // True if at least one event type has a witness range.
  bool has_overhead_lines = false;  // True if at least one reaction is an overhead line.
  SortedMap<std::string, ObjectType> object_types;
  SortedMap<std::string, FileHash> sounds;
  script::Program program;
  std::vector<std::string> cues;
  // The translations, keyed by language tag.
  SortedMap<std::string, Translation> translations;
  std::optional<RenameTables> renames;

  SortedMap<FileHash, Bytes> downloads;  // The files that a client may download.
  // The source files of this content, which are stored with recordings.
  SortedMap<std::string, Bytes> sources;
  FileHash hash{};  // The hash of `sources`.
};

// Returns the id of the element named `name`, or nullopt. `elements` must be sorted by name, as
// maps, entities and NPCs are.
template <class Id, class Element>
std::optional<Id> find_by_name(const IdVector<Id, Element>& elements, std::string_view name) {
  const auto it = std::ranges::lower_bound(elements, name, std::less{}, &Element::name);
  if (it == elements.end() || it->name != name) {
    return std::nullopt;
  }
  return static_cast<Id>(it - elements.begin());
}

}  // namespace hearsay
