#pragma once

// The runtime state of a world, as plain data. Only connected players are included.

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/model/npc_state.h"
#include "server/model/spatial_grid.h"
#include "server/model/timers.h"
#include "shared/core/limits.h"
#include "shared/messages/intents.h"
#include "shared/messages/updates.h"
#include "shared/spatial/collision_map.h"

namespace hearsay {

struct Body {
  MapId map{};
  Point position;
  MovementState movement;
  // The owning player's account, or `AccountId::world` for an NPC or an unused body.
  AccountId owner = AccountId::world;
  BodyStatus status;
  std::uint32_t identity_version =
      0;  // A counter that changes when the body is reassigned to another party member.
  HEARSAY_FIELDS(map, position, movement, owner, status, identity_version)
};

// The path that a body follows when no player controls it.
struct PathState {
  // The remaining waypoints in reverse order: the next waypoint is last.
  std::vector<Point> waypoints;
  Ticks planned_tick{};
  HEARSAY_FIELDS(waypoints, planned_tick)
};

// The combat state of a hostile NPC, from target detection until the NPC has returned to
// `start_location` or is defeated.
struct CombatState {
  Location start_location;  // The NPC's location when combat began.
  // The pursued player, or nullopt after the NPC has abandoned the pursuit.
  std::optional<AccountId> target;
  int damage = 0;
  Ticks next_attack_tick{};
  std::set<AccountId> attackers;
  PathState path;
  HEARSAY_FIELDS(start_location, target, damage, next_attack_tick, attackers, path)
};

struct Companion {
  // The member name. Empty for the player's own character, when another member is the leader.
  std::string member;
  BodyId body{};
  PathState path;
  Ticks next_attack_tick{};
  HEARSAY_FIELDS(member, body, path, next_attack_tick)
};

// The runtime state of a party on the map. Its persistent records are in the Character.
struct PartyState {
  std::string leader;  // The member that occupies the player's body.
  std::vector<Companion> companions;
  Ticks next_attack_tick{};
  std::set<BodyId> enemies;  // The hostile NPCs that are in combat with the party.
  // The tick at which the party respawns unless it is revived. Set only while all members are
  // downed.
  std::optional<Ticks> revive_deadline;
  HEARSAY_FIELDS(leader, companions, next_attack_tick, enemies, revive_deadline)
};

struct OpenPanel {
  Panel view;
  // The name of the quest, shop, trade table or other player that the panel shows.
  std::string subject;
  std::uint32_t first_panel_number = 0;
  Point opening_position;

  // The other player in a trade. `partner`, `offered_items` and `is_confirmed` apply only to a
  // trade between players.
  AccountId partner{};
  Items offered_items;
  bool is_confirmed = false;
  HEARSAY_FIELDS(view, subject, first_panel_number, opening_position, partner, offered_items,
                 is_confirmed)
};

struct MovementInputState {
  // The body's position at the start of each recent tick, so that a late heading can be applied
  // from its own tick.
  std::array<Point, max_heading_lateness.count() + 1> position_history;
  std::vector<Walk> pending_walks;  // The Walk intents whose tick is in the future.
  Ticks earliest_input_tick{};      // The earliest tick at which a Walk intent can take effect.
  std::uint32_t received_walk_count = 0;
  // The last tick for which `position_history` has been tested against zones.
  Ticks zones_checked_tick{};
  std::uint32_t arrival_sequence = 0;
  // If true, the client is loading a map, so its Walk intents still refer to the body's previous
  // location.
  bool is_loading_map = false;
  HEARSAY_FIELDS(position_history, pending_walks, earliest_input_tick, received_walk_count,
                 zones_checked_tick, arrival_sequence, is_loading_map)
};

struct Interaction {
  EntityId entity{};
  // The verb that replaces the entity's first verb, or empty for no replacement.
  std::string verb;
  std::optional<EntityId> object;
  // A companion to talk to or, if there is no entity, a body to revive.
  std::optional<BodyId> ally;
  HEARSAY_FIELDS(entity, verb, object, ally)
};

struct ExpiringInteraction {
  Interaction interaction;
  Ticks expiry_tick{};
  HEARSAY_FIELDS(interaction, expiry_tick)
};

struct PromptState {
  std::optional<Interaction> displayed_interaction;
  std::vector<EntityId> secondary_targets;
  Ticks display_start_tick{};  // The start of the prompt's uninterrupted display.
  std::vector<ExpiringInteraction> replaced_interactions;
  QuestMarkers quest_markers;
  HEARSAY_FIELDS(displayed_interaction, secondary_targets, display_start_tick,
                 replaced_interactions, quest_markers)
};

// Tracks the focus hooks that have run for a player.
struct FocusState {
  std::string focused_entity;  // The entity that was last notified of gaining the player's focus.
  SortedMap<std::string, Ticks> cooldown_end_ticks;
  HEARSAY_FIELDS(focused_entity, cooldown_end_ticks)
};

// The runtime state of a conversation. Its script and verb are in the CharacterState, and its step
// is in the ScriptCursor.
struct Conversation {
  EntityId partner{};
  Ticks idle_deadline{};
  // The tick at which the script resumes. Set only while the script is paused.
  std::optional<Ticks> resume_tick;
  // The nested script whose step is displayed, or empty for the conversation's own script.
  std::string script;
  // The body of the NPC that is held stationary for the conversation.
  std::optional<BodyId> partner_body;
  // If true, a response to the previous step is accepted for the current step.
  bool accepts_previous_step = false;
  HEARSAY_FIELDS(partner, idle_deadline, resume_tick, script, partner_body, accepts_previous_step)
};

struct ActiveBanner {
  Banner banner;
  Ticks expiry_tick{};
  HEARSAY_FIELDS(banner, expiry_tick)
};

struct Player {
  Character character;
  BodyId body{};
  // A phase offset derived from the player's name, which spreads the players' periodic work across
  // ticks.
  std::uint32_t tick_offset = 0;
  MovementInputState movement_input;
  PromptState prompt;
  std::optional<Conversation> conversation;
  std::uint32_t displayed_step_count = 0;
  // The active banners, oldest first. The last banner is displayed.
  std::vector<ActiveBanner> banners;
  std::uint32_t banner_count = 0;
  Ticks last_save_tick{};  // The tick at which the CharacterState was last saved.
  FocusState focus;
  std::optional<OpenPanel> panel;
  std::uint32_t displayed_panel_count = 0;
  std::vector<EntityId> zones;  // The zones that contain the player.
  std::optional<EntityId> carried_object;
  Ticks last_activity_tick{};
  // The names of all active quests, and possibly of some quests that are no longer active.
  std::set<std::string> open_quests;
  PartyState party_state;
  Ticks chat_replenished_tick{};  // The state of the chat rate limiter.
  Ticks next_overhead_line_tick{};
  bool is_recap_pending = false;
  HEARSAY_FIELDS(character, body, tick_offset, movement_input, prompt, conversation,
                 displayed_step_count, banners, banner_count, last_save_tick, focus, panel,
                 displayed_panel_count, zones, carried_object, last_activity_tick, open_quests,
                 party_state, chat_replenished_tick, next_overhead_line_tick, is_recap_pending)

  [[nodiscard]] bool is_down() const { return party_state.revive_deadline.has_value(); }

  [[nodiscard]] AccountId get_account_id() const { return character.account; }

  // Returns the key of the cursor that holds the displayed step. Requires an active conversation.
  [[nodiscard]] ScriptKey get_displayed_script() const {
    const ScriptKey& key = character.character_state.conversation.value().key;
    const std::string& nested_script = conversation.value().script;
    return {key.entity, nested_script.empty() ? key.script : InternedString{nested_script}};
  }
  // Returns whether this player's periodic work with the period `interval` runs at `now`.
  [[nodiscard]] bool is_due(Ticks now, Ticks interval) const {
    return (now + Ticks{tick_offset}) % interval == Ticks{};
  }
};

// A recent barrier change in `area`, which some clients may not have received yet.
struct BarrierChange {
  MapId map{};
  Box area;
  Ticks change_tick{};
  HEARSAY_FIELDS(map, area, change_tick)
};

struct MapName {
  std::string name;
  Point origin;
  HEARSAY_FIELDS(name, origin)
};

// The state that a checkpoint stores.
struct WorldState {
  Ticks now{};
  SavedWorld saved_world;
  IdVector<BodyId, Body> bodies;
  IdVector<BodyId, NpcState> npcs;
  SortedMap<AccountId, Player> players;
  std::vector<BarrierChange> barrier_changes;

  // The name and origin of each map in the previous content. A reload uses `map_names` and
  // `layout_hash`.
  IdVector<MapId, MapName> map_names;
  std::uint64_t layout_hash = 0;  // A hash of all content that clients use to predict movement.
  SortedMap<BodyId, CombatState> combat_states;
  std::deque<BodyId> routine_queue;      // The NPCs whose behaviour trees are due to run.
  std::deque<BodyId> path_search_queue;  // The NPCs that are waiting for a path search.
  int path_node_debt = 0;
  std::deque<BodyId> gossip_queue;  // The NPCs that are scheduled to gossip, earliest first.
  HEARSAY_FIELDS(now, saved_world, bodies, npcs, players, barrier_changes, map_names, layout_hash,
                 combat_states, routine_queue, path_search_queue, path_node_debt, gossip_queue)

  // Returns the connected player named `name`, or null.
  [[nodiscard]] const Player* find_player(std::string_view name) const {
    const auto it = std::ranges::find_if(
        players, [&](const auto& entry) { return entry.second.character.name == name; });
    return it == players.end() ? nullptr : &it->second;
  }
};

// The world state, and the indexes that are derived from it.
struct World : WorldState {
  IdVector<MapId, SpatialGrid<BodyId>> body_grids;
  IdVector<MapId, SpatialGrid<EntityId>> usable_entity_grids;
  IdVector<MapId, SpatialGrid<EntityId>> zone_grids;
  IdVector<MapId, CollisionMap> collision_maps;
  // The collision maps for NPCs, which omit the doors that NPCs can open.
  IdVector<MapId, CollisionMap> npc_collision_maps;
  // The current location of each entity. Only objects and NPCs move.
  IdVector<EntityId, Location> locations;
  IdVector<EntityId, std::optional<BodyId>> action_point_claims;
  std::map<BodyId, BodyId> mounts_by_rider;
  // The null object for a script that runs without a player. It never has any records.
  Player null_player;
  std::map<EntityId, EntityId> slot_contents;
  // The entity reset timers, in world clock time.
  Timers<std::pair<AccountId, EntityId>> reset_timers;
  // The players whose prompts must be recomputed. Empty between inputs.
  std::set<AccountId> stale_prompts;
  // The events that have not yet been delivered to a game's listeners. Empty between inputs.
  std::vector<EventRecord> undispatched_events;
  std::set<std::pair<Ticks, BodyId>> npc_wake_schedule;
  std::set<BodyId> free_body_ids;
  std::set<BodyId> downed_bodies;  // The bodies of downed players and companions.
};

}  // namespace hearsay
