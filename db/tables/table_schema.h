#pragma once

// The table descriptor interface, and the schema that is derived from a descriptor. Neither depends
// on the SQL dialect.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "db/records/persistent_state.h"
#include "shared/core/binary_serializer.h"

namespace hearsay::db {

// The descriptor of the table that stores `T`. If `T` is a map, the table has a row for each
// account and key. Otherwise it has one row for each account, or a single row if `is_singleton`.
//
// A specialization derives from TableDefaults, and has these static members:
//
// - `name`: the table's name.
// - `map_key(columns, key)`: maps the key's fields to columns, if `T` is a map.
// - `map_value(columns, value)`: maps the value's fields to columns.
//
// The same two functions list, write and read the columns, depending on the type of `columns`. They
// must make the same calls for every value, and can call:
//
// - `map(name, field)` for a number, an id, a string, a Value, or an optional one of these.
// - `map_blob(name, field)` for a field that is stored in its binary encoding.
// - `map_enum(name, field, names)` for an enum that is stored as its element of `names`.
// - `map_derived(name, field)` for a copy that is written for queries, and never read.
// - `map_constant(field, value)` for a field that has no column, and is loaded as `value`.
// - `map_optional(field, map_members)` for an optional struct. Its columns are all null if it is
//   nullopt, and it is loaded if the first is not null.
template <class T>
struct Table;

// The optional members of a descriptor.
struct TableDefaults {
  // If true, the table has no `account` column, and its single row is created with the world.
  static constexpr bool is_singleton = false;
  // If true, the rows are large enough that an in-place update is cheaper than a replacement.
  static constexpr bool has_large_rows = false;
  // If true, the key is a lower-case player name, so erasing that player deletes the row.
  static constexpr bool is_keyed_by_player_name = false;
  // The column that receives the Unix time of each write, if any.
  static constexpr std::string_view timestamp_column{};
  // The columns that refer to the world's content. The orphan count groups rows by these columns,
  // and skips a table that has none.
  static constexpr std::array<std::string_view, 0> reference_columns{};
  // A column that the orphan count also reads, from any one row of each group.
  static constexpr std::string_view sampled_column{};

  // Returns whether saving `value` deletes its row.
  static bool is_absent(const auto& /*value*/) { return false; }
};

template <class T>
concept KeyedTable = binary::is_specialization_of<T, std::map>;

// Maps each field of `row` to `columns`, the key first. `row` is a `TableRow<T>` if `T` is a map,
// and otherwise a `T`.
template <class T>
void map_row(auto& columns, auto& row) {
  if constexpr (KeyedTable<T>) {
    Table<T>::map_key(columns, row.first);
    Table<T>::map_value(columns, row.second);
  } else {
    Table<T>::map_value(columns, row);
  }
}

enum class ColumnType : std::uint8_t { integer, text, blob, value };

struct ColumnSchema {
  std::string_view name;
  ColumnType type = ColumnType::integer;
  bool is_nullable = false;
  bool is_key = false;
  bool is_derived = false;
};

// A descriptor as plain data. See TableDefaults for the meaning of the fields.
struct TableSchema {
  std::string_view name;
  // The columns in `map_row` order, excluding `account` and `timestamp_column`.
  std::vector<ColumnSchema> columns;
  bool is_singleton = false;
  bool has_large_rows = false;
  std::string_view timestamp_column;
  std::span<const std::string_view> reference_columns;
  std::string_view sampled_column;
};

// Collects the columns that a descriptor maps.
struct ColumnLister {
  template <class Field>
  void map(std::string_view name, const Field& /*field*/) {
    if constexpr (binary::is_specialization_of<Field, std::optional>) {
      map(name, typename Field::value_type{});
      columns.back().is_nullable = true;
    } else if constexpr (std::same_as<Field, Value>) {
      add_column(name, ColumnType::value);
    } else {
      add_column(name, StringLike<Field> ? ColumnType::text : ColumnType::integer);
    }
  }

  void map_blob(std::string_view name, const auto& /*field*/) {
    add_column(name, ColumnType::blob);
  }

  void map_enum(std::string_view name, auto /*field*/, std::span<const char* const> /*names*/) {
    add_column(name, ColumnType::text);
  }

  void map_derived(std::string_view name, const auto& field) {
    map(name, field);
    columns.back().is_derived = true;
  }

  static void map_constant(const auto& /*field*/, const auto& /*value*/) {}

  template <class Struct>
  void map_optional(const std::optional<Struct>& /*field*/, const auto& map_members) {
    const Struct members{};
    const std::size_t first_index = columns.size();
    map_members(members);
    for (ColumnSchema& column : std::span{columns}.subspan(first_index)) {
      column.is_nullable = true;
    }
  }

  void add_column(std::string_view name, ColumnType type) { columns.push_back({name, type}); }

  std::vector<ColumnSchema> columns;
};

// Returns the schema that the descriptor `Table<T>` defines.
template <class T>
TableSchema build_table_schema() {
  ColumnLister lister;
  if constexpr (KeyedTable<T>) {
    const TableRow<T> row{};
    Table<T>::map_key(lister, row.first);
    for (ColumnSchema& column : lister.columns) {
      column.is_key = true;
    }
    Table<T>::map_value(lister, row.second);
  } else {
    const T row{};
    Table<T>::map_value(lister, row);
  }
  return {Table<T>::name,           std::move(lister.columns),  Table<T>::is_singleton,
          Table<T>::has_large_rows, Table<T>::timestamp_column, Table<T>::reference_columns,
          Table<T>::sampled_column};
}

// Calls `visit` with each member of `records` that is a map. `records` is a Character or a
// SavedWorld.
template <class Records>
void for_each_table(Records& records, const auto& visit) {
  const auto visit_if_table = [&]<class Field>(Field& field) {
    if constexpr (KeyedTable<std::remove_const_t<Field>>) {
      visit(field);
    }
  };
  std::apply([&](auto&... field) { (visit_if_table(field), ...); }, Records::fields(records));
}

}  // namespace hearsay::db
