#pragma once

// The descriptor of each saved table. Each one defines the upsert, deletion, loading, export,
// redaction and orphan count. `Table` in table_schema.h describes its members.
//
// A new table needs its record in db/records/persistent_state.h (a map in Character or SavedWorld,
// and its TableRow and RowDeletion at the end of RecordChange), a descriptor here, and a migration
// in db/sqlite/schema.cpp.

#include <array>
#include <string_view>

#include "db/tables/table_schema.h"

namespace hearsay::db {

template <std::size_t Count>
using ColumnNames = std::array<std::string_view, Count>;

template <>
struct Table<WorldClock> : TableDefaults {
  static constexpr std::string_view name = "world";
  static constexpr bool is_singleton = true;

  static void map_value(auto& columns, auto& clock) {
    columns.map("clock_ticks", clock.now);
    columns.map("day_length_ticks", clock.day_length);
    columns.map("calendar_offset_ticks", clock.calendar_offset);
    columns.map("initial_day_length_ticks", clock.initial_day_length);
  }
};

template <>
struct Table<CharacterState> : TableDefaults {
  static constexpr std::string_view name = "characters";
  static constexpr std::string_view timestamp_column = "seen_at";
  static constexpr ColumnNames<1> reference_columns{"map"};

  static void map_value(auto& columns, auto& state) {
    columns.map("map", state.map);
    columns.map("x_mm", state.position.x);
    columns.map("y_mm", state.position.y);
    columns.map("facing", state.facing);
    columns.map("random", state.random.state);
    columns.map_optional(state.conversation, [&](auto& conversation) {
      columns.map("talk_thing", conversation.key.entity);
      columns.map("talk_script", conversation.key.script);
      columns.map("talk_verb", conversation.verb);
    });
  }
};

template <>
struct Table<Items> : TableDefaults {
  static constexpr std::string_view name = "items";
  static constexpr ColumnNames<1> reference_columns{"item"};

  static void map_key(auto& columns, auto& item) { columns.map("item", item); }
  static void map_value(auto& columns, auto& count) { columns.map("count", count); }
  static bool is_absent(ItemCount count) { return count == 0; }
};

template <>
struct Table<Variables> : TableDefaults {
  static constexpr std::string_view name = "variables";
  static constexpr ColumnNames<1> reference_columns{"name"};
  // The value of a `once` flag identifies its statement after an edit.
  static constexpr std::string_view sampled_column = "value";

  static void map_key(auto& columns, auto& variable) { columns.map("name", variable); }
  static void map_value(auto& columns, auto& value) { columns.map("value", value); }
};

template <>
struct Table<ScriptCursors> : TableDefaults {
  static constexpr std::string_view name = "places";
  static constexpr ColumnNames<3> reference_columns{"thing", "script", "place"};

  static void map_key(auto& columns, auto& key) {
    columns.map("thing", key.entity);
    columns.map("script", key.script);
  }

  static void map_value(auto& columns, auto& cursor) {
    columns.map_derived("node", cursor.current_statement.node);
    columns.map_derived("finished", cursor.is_finished);
    columns.map_blob("place", cursor);
  }
};

template <>
struct Table<EnabledDialogs> : TableDefaults {
  static constexpr std::string_view name = "enabled_dialogs";
  static constexpr ColumnNames<2> reference_columns{"npc", "dialog"};

  static void map_key(auto& columns, auto& npc) { columns.map("npc", npc); }
  static void map_value(auto& columns, auto& dialog) { columns.map("dialog", dialog); }
};

template <>
struct Table<EntityStates> : TableDefaults {
  static constexpr std::string_view name = "things";
  static constexpr ColumnNames<1> reference_columns{"thing"};
  static constexpr std::array location_kind_names{"absent", "loose", "slotted", "carried"};

  static void map_key(auto& columns, auto& entity) { columns.map("thing", entity); }

  static void map_value(auto& columns, auto& state) {
    columns.map("enabled", state.enabled);
    columns.map("open", state.open);
    columns.map("resets_at_tick", state.reset_tick);
    columns.map_optional(state.location, [&](auto& location) {
      columns.map_enum("place", location.kind, location_kind_names);
      columns.map("map", location.map);
      columns.map("x_mm", location.position.x);
      columns.map("y_mm", location.position.y);
      columns.map("slot", location.slot);
      columns.map("carrier", location.carrier);
    });
    columns.map("routine", state.routine);
  }
};

template <>
struct Table<QuestStates> : TableDefaults {
  static constexpr std::string_view name = "quests";
  static constexpr ColumnNames<1> reference_columns{"quest"};

  static void map_key(auto& columns, auto& quest) { columns.map("quest", quest); }

  static void map_value(auto& columns, auto& state) {
    columns.map_enum("phase", state.phase, phase_names);
    columns.map("stage", state.stage_index);
    columns.map("outcome", state.outcome);
    columns.map("times_done", state.completion_count);
    columns.map_blob("deeds", state.objective_progress);
    columns.map_blob("owed", state.collected_items);
  }
};

template <>
struct Table<StockStates> : TableDefaults {
  static constexpr std::string_view name = "sales";
  static constexpr ColumnNames<1> reference_columns{"ware"};

  static void map_key(auto& columns, auto& stock) { columns.map("ware", stock); }

  static void map_value(auto& columns, auto& state) {
    columns.map("count", state.count);
    columns.map("restocks_at_tick", state.restock_tick);
  }
};

template <>
struct Table<Party> : TableDefaults {
  static constexpr std::string_view name = "party";
  static constexpr ColumnNames<1> reference_columns{"member"};

  static void map_key(auto& columns, auto& member) { columns.map("member", member); }

  static void map_value(auto& columns, auto& state) {
    columns.map("level", state.level);
    columns.map("experience", state.experience);
    columns.map("wounds", state.damage);
    columns.map("leads", state.is_leader);
    columns.map("is_away", state.is_dismissed);
    columns.map("npc", state.npc);
  }
};

template <>
struct Table<PlayerNameSet> : TableDefaults {
  static constexpr std::string_view name = "ignored";
  static constexpr bool is_keyed_by_player_name = true;

  static void map_key(auto& columns, auto& player_name) { columns.map("name", player_name); }
  static void map_value(auto& columns, auto& is_in_set) { columns.map_constant(is_in_set, true); }
  static bool is_absent(bool is_in_set) { return !is_in_set; }
};

template <>
struct Table<EventLists> : TableDefaults {
  static constexpr std::string_view name = "memories";
  static constexpr bool has_large_rows = true;

  static void map_key(auto& columns, auto& key) {
    columns.map("shelf", key.kind);
    columns.map("name", key.name);
  }

  static void map_value(auto& columns, auto& events) { columns.map_blob("events", events); }
};

template <>
struct Table<ReactionHistory> : TableDefaults {
  static constexpr std::string_view name = "mentions";

  static void map_key(auto& columns, auto& npc) { columns.map("npc", npc); }
  static void map_value(auto& columns, auto& event_ids) { columns.map_blob("events", event_ids); }
};

}  // namespace hearsay::db
