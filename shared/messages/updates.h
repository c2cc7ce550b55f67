#pragma once

// The updates that the server sends to a player. A client renders them and runs no game rules.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shared/core/bytes.h"
#include "shared/core/ids.h"
#include "shared/messages/animations.h"
#include "shared/messages/image_region.h"
#include "shared/messages/intents.h"
#include "shared/messages/localized_strings.h"
#include "shared/spatial/movement.h"

namespace hearsay {

// Reports that the player has entered a map. After a warp or a reload, the server resends this
// update, followed by every visible UI element except the banner.
struct MapEntry {
  std::string world;
  FileHash map{};
  BodyId body{};
  MotionSegment motion;
  Millimetres speed_per_tick = 0;  // The walking speed of a player.
  Millimetres body_radius = 0;     // The collision radius of every body.
  // Names, verbs and the client's built-in strings, in the player's language.
  TranslationTable translations;
  // The sequence number of this map arrival. When the number changes, the player cannot move until
  // the client sends MapLoaded.
  std::uint32_t arrival_sequence = 0;
  Ticks jump_duration{};
  Ticks jump_delay_after_prompt{};  // How long jumping stays disabled after a prompt disappears.
  Ticks world_clock_offset{};  // The world time since its first midnight, minus the server's tick.
  Ticks day_length{1};
  HEARSAY_NAMED_FIELDS((world, "world"), (map, "map"), (body, "body"), (motion, "motion"),
                       (speed_per_tick, "stride"), (body_radius, "radius"),
                       (translations, "phrases"), (arrival_sequence, "arrival"),
                       (jump_duration, "jump_time"), (jump_delay_after_prompt, "jump_pause"),
                       (world_clock_offset, "clock_lead"), (day_length, "day_length"))
};

// Reports that the server's position for the player differs from the client's prediction.
struct Correction {
  MotionSegment motion;
  // The number of Walk intents that the server has processed. The client must reapply all later
  // Walk intents.
  std::uint32_t acknowledged_walk_count = 0;
  HEARSAY_FIELDS(motion, acknowledged_walk_count)
};

// The interaction that the player can activate now.
struct Prompt {
  std::string target;
  std::vector<std::string> verbs;  // The verbs for the A and X buttons, in that order.
  std::string object;              // The object that the interaction applies to, or empty.
  std::string definition;          // The definition of the object in the slot.
  // The other highlighted entities, which the A button does not activate.
  std::vector<std::string> secondary_targets;
  HEARSAY_NAMED_FIELDS((target, "target"), (verbs, "verbs"), (object, "object"),
                       (definition, "definition"), (secondary_targets, "runners_up"))
};

struct DialogueOption {
  std::string text;
  bool enabled = true;
  HEARSAY_NAMED_FIELDS((text, "text"), (enabled, "enabled"))
};

struct DialogueView {
  std::uint32_t step_number = 0;
  std::string partner;  // The entity that the player is talking to.
  std::string speaker;
  bool is_player_speaking = false;
  std::string text;
  std::vector<DialogueOption> options;
  // If true, the script is paused, so there is no line to display or answer.
  bool is_pause = false;
  HEARSAY_NAMED_FIELDS((step_number, "step"), (partner, "partner"), (speaker, "speaker"),
                       (is_player_speaking, "by_player"), (text, "text"), (options, "options"),
                       (is_pause, "is_pause"))
};

struct Banner {
  std::uint32_t number = 0;
  std::string text;
  HEARSAY_NAMED_FIELDS((number, "number"), (text, "text"))
};

struct PanelRow {
  std::string id;
  std::string label;
  ItemCount count = 0;
  std::string detail;              // Secondary text, such as a price.
  std::vector<std::string> verbs;  // The verbs for the A and X buttons, in that order.
  HEARSAY_NAMED_FIELDS((id, "id"), (label, "label"), (count, "count"), (detail, "note"),
                       (verbs, "verbs"))
};

struct Panel {
  std::uint32_t number = 0;
  std::string kind;  // The name of the panel kind, such as "loot" or "sign".
  std::string title;
  std::string text;
  std::vector<PanelRow> rows;
  std::string host;                     // The NPC whose portrait the panel shows, or empty.
  std::optional<ImageRegion> portrait;  // An image that replaces the NPC's sprite, if set.
  HEARSAY_NAMED_FIELDS((number, "number"), (kind, "kind"), (title, "title"), (text, "text"),
                       (rows, "rows"), (host, "host"), (portrait, "portrait"))
};

enum class QuestStatus : std::uint8_t { unavailable, available, active, ready, turned_in, failed };

inline constexpr std::array<std::string_view, 6> quest_status_names{
    "unavailable", "available", "active", "ready", "turned_in", "failed"};

inline std::string get_status_name(QuestStatus status) {
  return std::string{quest_status_names[std::to_underlying(status)]};
}

struct QuestView {
  std::string name;
  QuestStatus status = QuestStatus::active;
  std::string title;
  std::vector<PanelRow> objectives;  // The objectives of the current stage.
  HEARSAY_NAMED_FIELDS((name, "name"), (status, "status"), (title, "title"),
                       (objectives, "objectives"))
};

struct QuestMarker {
  std::string npc;
  QuestStatus status = QuestStatus::available;
  HEARSAY_NAMED_FIELDS((npc, "npc"), (status, "status"))
};

// The quest markers of all NPCs that have the player in range.
struct QuestMarkers {
  std::vector<QuestMarker> markers;
  HEARSAY_NAMED_FIELDS((markers, "all"))
};

struct PartyMemberView {
  std::string member;  // The member name, or empty for the player's own character.
  std::string display_name;
  std::string entity_name;  // The name by which a prompt refers to this member.
  BodyId body{};
  int level = 1;
  int health = 0;
  int max_health = 0;
  HEARSAY_NAMED_FIELDS((member, "member"), (display_name, "display_name"), (entity_name, "thing"),
                       (body, "body"), (level, "level"), (health, "health"),
                       (max_health, "full_health"))
};

// The members of the player's party, with the leader first.
struct PartyView {
  std::vector<PartyMemberView> members;
  HEARSAY_NAMED_FIELDS((members, "fighters"))
};

// A chat message from a player, or from the server if `speaker` is empty.
struct ChatLine {
  ChatScope scope = ChatScope::nearby;
  std::string speaker;
  std::string recipient;
  std::string text;
  HEARSAY_NAMED_FIELDS((scope, "audience"), (speaker, "speaker"), (recipient, "to"), (text, "text"))
};

// The current state of an entity on the player's map.
struct EntityView {
  std::string name;
  bool is_open = false;
  bool is_removed = false;

  // The remaining fields apply only to a carryable object, which may come from another map.
  std::optional<Point> position;
  std::optional<BodyId> carrier;
  std::string display_name;
  std::optional<ImageRegion> appearance;
  HEARSAY_NAMED_FIELDS((name, "name"), (is_open, "is_open"), (is_removed, "is_gone"),
                       (position, "position"), (carrier, "carrier"), (display_name, "display_name"),
                       (appearance, "look"))
};

// Shows the UI element of type `T`, or hides it if `element` is nullopt.
template <class T>
struct UiElementUpdate {
  std::optional<T> element;
  HEARSAY_FIELDS(element)
};

// The names of the client's built-in sounds. A world file with the same name overrides the built-in
// sound.
inline constexpr std::array<std::string_view, 2> builtin_sounds{"pick_up", "put_down"};

// A mood, camera move, sound or world-defined cue. `text` is its name and any space-separated
// arguments.
struct Cue {
  std::string text;
  std::optional<FileHash> sound;
  HEARSAY_NAMED_FIELDS((text, "text"), (sound, "sound"))
};

// The player's current count of one item.
struct ItemBalance {
  std::string item;
  std::string display_name;
  ItemCount count = 0;
  HEARSAY_NAMED_FIELDS((item, "item"), (display_name, "display_name"), (count, "count"))
};

// The response to an intent, sent after all of the updates that the intent caused.
struct RequestResult {
  std::string rejection_reason;  // Empty if the intent succeeded.
  HEARSAY_FIELDS(rejection_reason)
};

// The response to a Sync. Every update from before that Sync has been sent.
struct Synced {};

// The reason why the server is closing the connection.
struct DisconnectNotice {
  std::string reason;
  bool should_reconnect = false;
  HEARSAY_FIELDS(reason, should_reconnect)
};

// A single-use code that adds one more key to the player's account.
struct AccountCode {
  std::string text;
  HEARSAY_FIELDS(text)
};

// The current day's weather, such as "rain".
struct Weather {
  std::string name;
  HEARSAY_NAMED_FIELDS((name, "name"))
};

// The playback state, when the server replays a recording to a spectator. This update is sent
// before the MapEntry, on every change other than normal playback, and once per second.
struct Playhead {
  std::string player;  // The name of the spectated player.
  Ticks now{};         // The tick of the recorded server.
  Ticks elapsed{};
  Ticks duration{};
  int speed_percent = 0;
  // A counter that changes on each seek and each switch to another player.
  std::uint32_t seek_generation = 0;
  HEARSAY_NAMED_FIELDS((player, "player"), (now, "now"), (elapsed, "elapsed"), (duration, "length"),
                       (speed_percent, "speed_percent"), (seek_generation, "take"))
};

using Update =
    std::variant<MapEntry, Correction, UiElementUpdate<Prompt>, UiElementUpdate<DialogueView>,
                 UiElementUpdate<Banner>, Cue, ItemBalance, RequestResult, Synced, DisconnectNotice,
                 UiElementUpdate<Panel>, EntityView, QuestView, QuestMarkers, PartyView, ChatLine,
                 Playhead, Weather, AccountCode>;

struct BodyMotion {
  BodyId body{};
  MotionSegment motion;
  HEARSAY_FIELDS(body, motion)
};

// The wire form of a change of motion. If `is_continuation` is true (the common case), the position
// is omitted and is extrapolated from the last motion sent for `body`.
struct MotionDelta {
  BodyId body{};
  MotionSegment motion;
  bool is_continuation = false;
  HEARSAY_FIELDS(body, motion, is_continuation)
};

struct BodySpawn {
  BodyId body{};
  std::string name;    // The name of the player whose party contains the body.
  std::string member;  // The member name, or empty for the player's own character.
  bool is_companion = false;
  HEARSAY_NAMED_FIELDS((body, "body"), (name, "name"), (member, "member"),
                       (is_companion, "is_companion"))
};

// The replicated state of a body other than its movement.
struct BodyStatus {
  std::optional<Ticks> jump_tick;
  Ticks flash_end_tick{};
  // The percentage of health lost. At 100, the body is downed.
  std::uint8_t damage_percent = 0;
  std::optional<Ticks> attack_tick;
  std::optional<AnimationState> animation_state;
  HEARSAY_NAMED_FIELDS((jump_tick, "jumped_at"), (flash_end_tick, "flashes_until"),
                       (damage_percent, "percent_hurt"), (attack_tick, "struck_at"),
                       (animation_state, "action"))

  [[nodiscard]] bool is_down() const { return damage_percent == 100; }
};

struct BodyStatusUpdate {
  BodyId body{};
  BodyStatus status;
  HEARSAY_NAMED_FIELDS((body, "body"), (status, "bearing"))
};

// The changes to the other bodies in view. NPCs' names are in the ClientMap.
struct SnapshotDelta {
  Ticks now{};
  std::vector<BodyId> removed_bodies;
  std::vector<BodySpawn> spawns;
  // The motion changes, oldest first for each body.
  std::vector<MotionDelta> motion_deltas;
  // If true, the client must discard the state from all earlier snapshots.
  bool is_full_snapshot = false;
  // The status changes, including those of the player's own body.
  std::vector<BodyStatusUpdate> status_updates;
  HEARSAY_FIELDS(now, removed_bodies, spawns, motion_deltas, is_full_snapshot, status_updates)
};

}  // namespace hearsay
