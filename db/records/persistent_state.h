#pragma once

// The records that are persisted. They refer to content by name, so that a record stays valid after
// any edit to the world.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "shared/core/ids.h"
#include "shared/core/interned_string.h"
#include "shared/core/random.h"
#include "shared/core/sorted_map.h"
#include "shared/spatial/geometry.h"

namespace hearsay {

using Value = std::variant<bool, double, std::string>;

// A line or an option as it was displayed to the player.
struct DisplayedLine {
  LineId id = LineId::none;
  std::vector<Value> values;
  bool enabled = true;
  HEARSAY_NAMED_FIELDS((id, "id"), (values, "values"), (enabled, "enabled"))
};

struct DialogueStep {
  std::optional<DisplayedLine> line;
  std::vector<DisplayedLine> options;
  HEARSAY_NAMED_FIELDS((line, "line"), (options, "options"))
};

// Hashes that identify a statement within its node after an edit, most specific first: by exact
// content, by content without numbers, and by role. An absent hash is 0.
using Fingerprints = std::array<std::uint32_t, 3>;

// A reference to a statement of a script, which can be resolved again after the script is edited.
struct StatementReference {
  InternedString node;         // The node name, or empty for the start of the script.
  LineId line = LineId::none;  // The id of the statement, which need not be a line.
  // The id of the preceding statement in the source.
  LineId previous_statement = LineId::none;
  LineId anchor_statement = LineId::none;  // The last preceding statement that is not a line.
  bool has_duplicates = false;             // True if other lines had the same text.
  // The cached node and statement indexes, which are tried first and are valid until the next edit.
  std::uint32_t node_index = 0;
  std::uint32_t statement_index = 0;
  // The fingerprints of the nearest non-line statements: one before the referenced statement, and
  // one at or after that statement.
  Fingerprints preceding_fingerprints{};
  Fingerprints following_fingerprints{};
  HEARSAY_NAMED_FIELDS((node, "node"), (line, "line"), (previous_statement, "previous"),
                       (anchor_statement, "landmark"), (has_duplicates, "has_twins"),
                       (node_index, "node_number"), (statement_index, "index"),
                       (preceding_fingerprints, "preceding"), (following_fingerprints, "following"))
  static constexpr std::size_t required_field_count = 7;
};

// A variable or a function call that a guard has read.
struct GuardInput {
  InternedString name;
  // The call arguments, or nullopt for a variable.
  std::optional<std::vector<Value>> arguments;
  // The value that the guard read, or nullopt for an unset variable.
  std::optional<Value> value;
  // If true, the conversation has modified this input, so validation keeps using `value`.
  bool is_pinned = false;
  HEARSAY_NAMED_FIELDS((name, "name"), (arguments, "arguments"), (value, "value"),
                       (is_pinned, "is_pinned"))
};

struct VariableWrite {
  InternedString name;
  Value old_value;
  Value new_value;
  HEARSAY_NAMED_FIELDS((name, "name"), (old_value, "old_value"), (new_value, "new_value"))
};

struct CommandCall {
  InternedString name;
  std::vector<Value> arguments;
  HEARSAY_NAMED_FIELDS((name, "name"), (arguments, "arguments"))
};

// The side effects of a conversation since it evaluated a guard.
struct GuardEffects {
  bool is_reversible = true;
  std::vector<VariableWrite> writes;  // The variable writes, in order of first write.
  // The number of `writes` that are in the guard's own block.
  std::uint32_t block_write_count = 0;
  // The commands to run on rollback, such as a `give` for each `take`.
  std::vector<CommandCall> compensations;
  // The keys of the actions that must not run a second time.
  std::vector<std::uint32_t> action_keys;
  HEARSAY_NAMED_FIELDS((is_reversible, "is_reversible"), (writes, "writes"),
                       (block_write_count, "block_write_count"), (compensations, "compensations"),
                       (action_keys, "action_keys"))
};

// A condition that led to the current step. The condition is revalidated before each later step.
struct GuardRecord {
  enum class State : std::uint8_t {
    // The player has not yet responded to the guard's line or option. The record only preserves
    // `random`.
    offered,
    strict,  // A re-evaluation that differs from `result` is a conflict.
    // A re-evaluation that differs from `result` is a conflict only if the script later writes one
    // of `inputs`.
    committed,
    // The guard's block has ended, but the guard determined the value of a variable.
    data_source
  };

  State state = State::strict;
  InternedString node;
  Fingerprints fingerprints{};
  // The cached position of the guard, together with `statement_index`, which is tried first.
  std::uint32_t node_index = 0;
  std::uint32_t statement_index = 0;
  // The position that replaces `node_index` and `statement_index` if the guard is the entity's own
  // condition.
  std::optional<StatementReference> entry_position;
  Value result;
  // The generator state before the evaluation, so that validation generates the same random
  // numbers.
  Random random;
  std::vector<GuardInput> inputs;
  // The cursor's detour stack when the guard was evaluated. `jump_count` is captured at the same
  // time.
  std::vector<StatementReference> detour_stack;
  std::uint32_t jump_count = 0;
  GuardEffects effects;
  HEARSAY_NAMED_FIELDS((state, "state"), (node, "node"), (fingerprints, "fingerprints"),
                       (node_index, "node_number"), (statement_index, "index"),
                       (entry_position, "entry_position"), (result, "result"), (random, "random"),
                       (inputs, "inputs"), (detour_stack, "detours"), (jump_count, "jump_count"),
                       (effects, "effects"))
};

// A call for which a script is suspended. The script resumes when the call completes.
struct NestedCall {
  enum class Kind : std::uint8_t { lines, quest_offer, reaction };
  Kind kind = Kind::lines;
  InternedString name;  // The name of the called script or of the quest.
  bool ends_script = false;
  HEARSAY_NAMED_FIELDS((kind, "kind"), (name, "name"), (ends_script, "ends_script"))
};

// A player's execution state in one script.
struct ScriptCursor {
  StatementReference current_statement;
  // The statement from which the step is recomputed.
  LineId step_start = LineId::none;
  DialogueStep displayed_step;
  LineId last_displayed_line = LineId::none;
  bool is_finished = false;
  std::vector<StatementReference>
      detour_stack;  // The statements to return to, with the innermost last.
  // Guards in the format of release 0.1.0, which are converted to `guard_records`.
  std::vector<LineId> legacy_guards;
  std::optional<NestedCall> nested_call;
  // The scripts whose lines this script has played in this conversation.
  std::vector<std::string> played_scripts;
  // The guards that led to the current step, oldest first.
  std::vector<GuardRecord> guard_records;
  // The hashes of the nodes on the path to the current node, with cycles removed.
  std::vector<std::uint32_t> jump_targets;
  std::vector<std::uint32_t> skipped_actions;  // Keys of actions that ran before a rewind.
  HEARSAY_NAMED_FIELDS((current_statement, "at"), (step_start, "first_considered"),
                       (displayed_step, "shown"), (last_displayed_line, "last_said"),
                       (is_finished, "finished"), (detour_stack, "detours"),
                       (legacy_guards, "guards"), (nested_call, "interlude"),
                       (played_scripts, "played"), (guard_records, "guard_records"),
                       (jump_targets, "jump_targets"), (skipped_actions, "skipped_actions"))
  static constexpr std::size_t required_field_count = 9;
};

// Identifies a script together with the entity that runs it.
struct ScriptKey {
  InternedString entity;
  InternedString script;
  HEARSAY_NAMED_FIELDS((entity, "thing"), (script, "script"))

  friend bool operator<(const ScriptKey& a, const ScriptKey& b) { return fields(a) < fields(b); }
};

// The conversation that resumes when the player reconnects.
struct ActiveConversation {
  ScriptKey key;
  std::string verb;
  HEARSAY_NAMED_FIELDS((key, "key"), (verb, "verb"))
};

// The character fields that are saved with every other change to that character.
struct CharacterState {
  std::string map;  // The map name, or empty for a new player.
  Point position;
  Heading facing = Heading::south;
  Random random;
  std::optional<ActiveConversation> conversation;
  HEARSAY_NAMED_FIELDS((map, "map"), (position, "position"), (facing, "facing"), (random, "random"),
                       (conversation, "talk"))
};

using Variables = SortedMap<InternedString, Value>;
using ScriptCursors = SortedMap<ScriptKey, ScriptCursor>;
// Maps an NPC's name to its enabled dialog.
using EnabledDialogs = SortedMap<std::string, std::string>;

// The location of a carryable object. An object always has exactly one location.
struct ObjectLocation {
  enum class Kind : std::uint8_t {
    // The object has been split, or is a part of an object that has not been split.
    absent,
    loose,
    slotted,
    carried,
  };

  Kind kind = Kind::absent;
  // The object's map. `map` and `position` are also the drop location if the slot or the carrier is
  // removed.
  InternedString map;
  Point position;
  InternedString slot;
  AccountId carrier{};
  HEARSAY_NAMED_FIELDS((kind, "kind"), (map, "map"), (position, "position"), (slot, "slot"),
                       (carrier, "carrier"))
};

// The differences between an entity's current state and its definition. Nullopt means no
// difference.
struct EntityState {
  std::optional<bool> enabled;
  std::optional<bool> open;
  std::optional<Ticks> reset_tick;  // The world clock time at which the entity resets.
  std::optional<ObjectLocation> location;
  std::optional<std::string> routine;
  HEARSAY_NAMED_FIELDS((enabled, "enabled"), (open, "open"), (reset_tick, "resets_at"),
                       (location, "place"), (routine, "routine"))
};

using EntityStates = SortedMap<InternedString, EntityState>;

struct QuestState {
  enum class Phase : std::uint8_t { not_started, active, turned_in, failed };
  Phase phase = Phase::not_started;
  // The 0-based index of the current stage. After the last stage, only the turn-in remains.
  std::uint32_t stage_index = 0;
  // The objective counts of the current stage, with keys such as "defeat rat/" or "talk guard/odo".
  Items objective_progress;
  Items collected_items;  // The items that the turn-in removes from the player.
  std::string outcome;    // The outcome of the last turn-in.
  ItemCount completion_count = 0;
  HEARSAY_NAMED_FIELDS((phase, "phase"), (stage_index, "stage"), (objective_progress, "deeds"),
                       (collected_items, "owed"), (outcome, "outcome"),
                       (completion_count, "times_done"))
};
inline constexpr std::array phase_names{"untaken", "active", "turned_in", "failed"};

using QuestStates = SortedMap<InternedString, QuestState>;

// The number of items that have been sold from a limited stock.
struct StockState {
  ItemCount count = 0;
  // The world clock time at which the stock is replenished.
  std::optional<Ticks> restock_tick;
  HEARSAY_NAMED_FIELDS((count, "count"), (restock_tick, "restocks_at"))
};
// The state of each limited stock, keyed by "SHOP/ITEM".
using StockStates = SortedMap<std::string, StockState>;

// The saved state of one party member.
struct PartyMemberState {
  int level = 1;
  int experience = 0;  // The progress towards the next level.
  int damage = 0;
  bool is_leader = false;
  bool is_dismissed = false;
  std::string npc;  // The NPC that this member was recruited from, or empty.
  HEARSAY_NAMED_FIELDS((level, "level"), (experience, "experience"), (damage, "wounds"),
                       (is_leader, "leads"), (is_dismissed, "is_away"), (npc, "npc"))
};
// The party members, keyed by member name. The key is empty for the player's own character.
using Party = SortedMap<std::string, PartyMemberState>;

// A set of players, keyed by lower-case player name.
using PlayerNameSet = SortedMap<std::string, bool>;

struct EventId {
  AccountId actor{};
  std::uint32_t serial = 0;
  HEARSAY_NAMED_FIELDS((actor, "doer"), (serial, "serial"))
};

// One event list's copy of a recorded event.
struct EventRecord {
  EventId id;
  InternedString type;
  InternedString player;  // `player`, `item`, `npc`, `quest` and `location_name` may be empty.
  InternedString item;
  ItemCount count = 1;
  InternedString npc;
  InternedString quest;
  InternedString location_name;
  // The event time, from `get_event_time`. A repeated event does not update this value.
  Ticks timestamp{};
  // The NPCs that have relayed the event, starting with the witness.
  std::vector<std::string> gossip_route;
  // For a pinned event, the tags of the NPCs that have not yet reacted.
  std::vector<std::string> pending_tags;
  bool is_recapped = false;
  HEARSAY_NAMED_FIELDS((id, "id"), (type, "type"), (player, "player"), (item, "item"),
                       (count, "count"), (npc, "npc"), (quest, "quest"), (location_name, "place"),
                       (timestamp, "at"), (gossip_route, "route"), (pending_tags, "tags"),
                       (is_recapped, "is_recapped"))
};

// Identifies one event list of a player or of the world.
struct EventListKey {
  enum class Kind : std::uint8_t {
    recent,  // The recent events of a player, or of the world.
    pinned,  // A player's pinned events.
    topic,   // The subject of the last reaction of the NPC `name` to a player.
    // The public events that are available to all NPCs. This kind and later kinds belong to the
    // world.
    common,
    witnessed,  // The events that the NPC `name` has witnessed or received by gossip.
    printed,    // The events of one newspaper edition.
  };
  Kind kind = Kind::recent;
  InternedString name;
  HEARSAY_NAMED_FIELDS((kind, "kind"), (name, "name"))
  friend bool operator<(const EventListKey& a, const EventListKey& b) {
    return fields(a) < fields(b);
  }
};

using EventLists = SortedMap<EventListKey, std::vector<EventRecord>>;
// The events that each NPC has reacted to.
using ReactionHistory = SortedMap<std::string, std::vector<EventId>>;

struct Character {
  AccountId account{};
  std::string name;
  CharacterState character_state;
  Items items;
  Variables variables;
  ScriptCursors script_cursors;
  EnabledDialogs dialogs;
  EntityStates entity_states;
  QuestStates quests;
  StockStates stock_states;
  Party party;
  PlayerNameSet ignored_players;
  EventLists event_lists;
  ReactionHistory reaction_history;
  // The real time spent offline, computed when the character is loaded.
  int minutes_offline = 0;
  HEARSAY_NAMED_FIELDS((account, "account"), (name, "name"), (character_state, "whereabouts"),
                       (items, "items"), (variables, "variables"), (script_cursors, "places"),
                       (dialogs, "dialogs"), (entity_states, "things"), (quests, "quests"),
                       (stock_states, "sales"), (party, "party"), (ignored_players, "ignored"),
                       (event_lists, "memories"), (reaction_history, "mentions"),
                       (minutes_offline, "minutes_away"))
};

// The total running time of the world, across all restarts.
struct WorldClock {
  Ticks now{};
  // The day length last applied, or 0 if the world has never been started.
  Ticks day_length{};
  // The offset that is added to `now`, so that a change of `day_length` preserves the date and
  // time.
  Ticks calendar_offset{};
  // The day length in which event times are expressed, so that they never need rescaling.
  Ticks initial_day_length{};
  HEARSAY_FIELDS(now, day_length, calendar_offset, initial_day_length)
};

struct SavedWorld {
  std::uint64_t seed = 0;
  Variables variables;
  EntityStates entity_states;
  WorldClock clock;
  StockStates stock_states;
  PlayerNameSet anonymous_players;  // The players whom gossip and the newspaper do not name.
  EventLists event_lists;
  HEARSAY_FIELDS(seed, variables, entity_states, clock, stock_states, anonymous_players,
                 event_lists)
};

// The reason for a transfer of coins or items, such as the `action` "bought" with the
// `counterparty` "stall".
struct LedgerReason {
  std::string action;
  std::string counterparty;
  HEARSAY_FIELDS(action, counterparty)
};

struct LedgerEntry {
  std::string item;
  ItemCount delta = 0;
  ItemCount balance = 0;
  LedgerReason reason;
  HEARSAY_FIELDS(item, delta, balance, reason)
};

// The deletion of the row `key` from the table `T`.
template <class T>
struct RowDeletion {
  typename T::key_type key;
  HEARSAY_FIELDS(key)
};

// The new value of one record. Recordings store the index of each alternative, so add new
// alternatives last.
struct RecordChange {
  AccountId owner{};
  std::variant<CharacterState, TableRow<Items>, TableRow<Variables>, TableRow<ScriptCursors>,
               TableRow<EnabledDialogs>, RowDeletion<Items>, RowDeletion<Variables>,
               RowDeletion<ScriptCursors>, RowDeletion<EnabledDialogs>, TableRow<EntityStates>,
               RowDeletion<EntityStates>, WorldClock, LedgerEntry, TableRow<QuestStates>,
               RowDeletion<QuestStates>, TableRow<StockStates>, TableRow<Party>, RowDeletion<Party>,
               TableRow<PlayerNameSet>, TableRow<EventLists>, RowDeletion<EventLists>,
               TableRow<ReactionHistory>, RowDeletion<ReactionHistory>, RowDeletion<StockStates>>
      row;
  HEARSAY_FIELDS(owner, row)
};

}  // namespace hearsay
