#include "db/tables/load_records.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "db/errors.h"
#include "db/sqlite/row_codec.h"
#include "shared/core/limits.h"
#include "shared/core/reflection_visitor.h"
#include "shared/core/strings.h"

namespace hearsay::db {
namespace {

// The maximum magnitude of a saved integer, low enough that the simulation's sums do not overflow.
constexpr int max_saved_integer = 4 * max_offset;

// Checks the invariants that the simulation assumes for each field type.
constexpr Overloaded is_valid_field{
    [](const int* number) { return std::abs(std::int64_t{*number}) <= max_saved_integer; },
    [](const double* number) { return std::abs(*number) <= std::numeric_limits<float>::max(); },
    [](const std::string* text) { return is_utf8(*text); },
    [](const InternedString* name) { return is_utf8(*name); },
    [](const PartyMemberState* member) { return member->level >= 1 && member->level <= max_level; },
    [](const EventListKey::Kind* kind) { return *kind <= EventListKey::Kind::printed; },
    [](const NestedCall::Kind* kind) { return *kind <= NestedCall::Kind::reaction; },
    [](const GuardRecord::State* state) { return *state <= GuardRecord::State::data_source; }};

// Decodes `row` from `reader`, which is positioned at a row of `owner` in the table of `T`. Throws
// a CorruptRowError if the row is invalid.
template <class T>
void decode_row(RowReader& reader, AccountId owner, auto& row) {
  try {
    map_row<T>(reader, row);
    if (!visit_recursively(row, is_valid_field)) {
      throw binary::DecodeError{};
    }
  } catch (const binary::DecodeError&) {
    throw CorruptRowError{fmt::format(
        "a row of account {} in the table {} cannot be decoded; repair or delete that row, or "
        "restore a backup",
        std::to_underlying(owner), quote_string(Table<T>::name))};
  }
}

// Adds the saved rows of `owner` to `table`.
template <class T>
void load_rows(StatementCache& sql, AccountId owner, T& table) {
  const auto insert_row = [&](Statement& result) {
    RowReader reader{result};
    TableRow<T> row{};
    decode_row<T>(reader, owner, row);
    table.insert(std::move(row));
  };
  sql.for_each_row(get_table_statements<T>().select.c_str(), insert_row, owner);
}

}  // namespace

Character load_character(StatementCache& sql, AccountId account, MissingTablePolicy policy) {
  Character character{account};
  sql.for_each_row(
      "SELECT name FROM accounts WHERE id = ?",
      [&](Statement& row) { character.name = row.getColumn(0).getString(); }, account);

  const auto read_state = [&](Statement& result) {
    RowReader reader{result};
    decode_row<CharacterState>(reader, account, character.character_state);
    const std::int64_t seconds_offline = reader.read_next_column().getInt64();
    character.minutes_offline =
        static_cast<int>(std::clamp<std::int64_t>(seconds_offline / 60, 0, max_saved_integer));
  };
  sql.for_each_row(get_table_statements<CharacterState>().select.c_str(), read_state, account);

  for_each_table(character, [&]<class T>(T& table) {
    if (policy == MissingTablePolicy::fail ||
        sql.get_database().tableExists(std::string{Table<T>::name})) {
      load_rows(sql, account, table);
    }
  });
  return character;
}

SavedWorld load_saved_world(StatementCache& sql) {
  SavedWorld world{
      .seed = static_cast<std::uint64_t>(sql.query_integer("SELECT seed FROM world").value_or(0))};
  sql.for_each_row(get_table_statements<WorldClock>().select.c_str(), [&](Statement& result) {
    RowReader reader{result};
    decode_row<WorldClock>(reader, AccountId::world, world.clock);
  });
  for_each_table(world, [&](auto& table) { load_rows(sql, AccountId::world, table); });
  return world;
}

EventLists load_world_event_lists(StatementCache& sql) {
  EventLists event_lists;
  load_rows(sql, AccountId::world, event_lists);
  return event_lists;
}

}  // namespace hearsay::db
