#pragma once

// Converts between records and SQLite rows, as their descriptors specify.

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "db/sqlite/statement_cache.h"
#include "db/sqlite/table_statements.h"
#include "shared/core/check.h"

namespace hearsay::db {

// Binds the fields that a descriptor maps to consecutive parameters of a statement.
class RowBinder {
 public:
  // Creates a binder for `statement`, whose parameters must all be null.
  explicit RowBinder(Statement& statement) : statement_{statement} {}

  void map(std::string_view /*name*/, const auto& field) {
    ++bound_count_;
    if (!is_binding_nulls_) {
      bind_parameter(statement_, bound_count_, field);
    }
  }

  void map_blob(std::string_view name, const auto& field) { map(name, binary::encode(field)); }

  void map_enum(std::string_view name, auto field, std::span<const char* const> names) {
    const std::size_t index = std::to_underlying(field);
    if (index >= names.size()) {  // A playtest's initial state can contain any number.
      throw std::out_of_range{fmt::format("cannot save {} in the column {}; the maximum is {}",
                                          index, name, names.size() - 1)};
    }
    map(name, names[index]);
  }

  void map_derived(std::string_view name, const auto& field) { map(name, field); }
  static void map_constant(const auto& /*field*/, const auto& /*value*/) {}

  template <class Struct>
  void map_optional(const std::optional<Struct>& field, const auto& map_members) {
    if (field) {
      map_members(*field);
      return;
    }
    const Struct members{};
    const bool was_binding_nulls = std::exchange(is_binding_nulls_, true);
    map_members(members);
    is_binding_nulls_ = was_binding_nulls;
  }

  // Executes the statement. Every parameter must have been mapped.
  void execute_statement() {
    HEARSAY_CHECK(bound_count_ == statement_.getBindParameterCount());
    statement_.exec();
  }

 private:
  Statement& statement_;
  int bound_count_ = 0;
  bool is_binding_nulls_ = false;
};

// Reads consecutive columns of a result row into the fields that a descriptor maps. A null column
// leaves its field unchanged. Throws a DecodeError if a column does not fit its field.
class RowReader {
 public:
  explicit RowReader(Statement& row) : row_{row} {}

  template <class Field>
  void map(std::string_view /*name*/, Field& field) {
    if (const SQLite::Column column = read_next_column(); !column.isNull()) {
      field = convert_column<Field>(column);
    }
  }

  template <class Field>
  void map_blob(std::string_view /*name*/, Field& field) {
    if (const SQLite::Column column = read_next_column(); !column.isNull()) {
      field = binary::decode<Field>(get_blob(column));
    }
  }

  template <class Enum>
  void map_enum(std::string_view /*name*/, Enum& field, std::span<const char* const> names) {
    if (const SQLite::Column column = read_next_column(); !column.isNull()) {
      const auto match = std::ranges::find(names, std::string_view{column.getText()});
      if (match == names.end()) {
        throw binary::DecodeError{};
      }
      field = static_cast<Enum>(match - names.begin());
    }
  }

  void map_derived(std::string_view /*name*/, const auto& /*field*/) { ++next_index_; }
  static void map_constant(auto& field, const auto& value) { field = value; }

  template <class Struct>
  void map_optional(std::optional<Struct>& field, const auto& map_members) {
    const bool is_present = !row_.isColumnNull(next_index_);
    map_members(field.emplace());
    if (!is_present) {
      field.reset();
    }
  }

  SQLite::Column read_next_column() { return row_.getColumn(next_index_++); }

 private:
  template <class Field>
  static Field convert_column(const SQLite::Column& column) {
    if constexpr (binary::is_specialization_of<Field, std::optional>) {
      return convert_column<typename Field::value_type>(column);
    } else if constexpr (std::same_as<Field, Value>) {
      if (column.isInteger()) {
        return column.getInt64() != 0;
      }
      return column.isFloat() ? Value{column.getDouble()} : Value{column.getString()};
    } else if constexpr (StringLike<Field>) {
      return column.getString();
    } else {
      const std::int64_t number = column.getInt64();
      if constexpr (std::same_as<Field, int> || sizeof(Field) < sizeof(int)) {
        if (!std::in_range<int>(number)) {
          throw binary::DecodeError{};
        }
      }
      return static_cast<Field>(number);
    }
  }

  Statement& row_;
  int next_index_ = 0;
};

// Writes `row`, which belongs to `owner`, to the table of `T`.
template <class T>
void upsert_row(StatementCache& sql, AccountId owner, const auto& row) {
  RowBinder binder{sql.prepare_statement(get_table_statements<T>().upsert.c_str())};
  if constexpr (!Table<T>::is_singleton) {
    binder.map("account", owner);
  }
  map_row<T>(binder, row);
  binder.execute_statement();
}

// Deletes the row that has `owner` and `key` from the table of `T`, if that row exists.
template <class T>
void delete_row(StatementCache& sql, AccountId owner, const typename T::key_type& key) {
  RowBinder binder{sql.prepare_statement(get_table_statements<T>().delete_by_key.c_str())};
  binder.map("account", owner);
  Table<T>::map_key(binder, key);
  binder.execute_statement();
}

}  // namespace hearsay::db
