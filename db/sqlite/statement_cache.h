#pragma once

#include <algorithm>
#include <optional>
#include <unordered_map>

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include "db/records/persistent_state.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/check.h"

namespace hearsay::db {

using SQLite::Statement;

inline ByteView get_blob(const SQLite::Column& column) {
  const auto* blob_data = static_cast<const std::uint8_t*>(column.getBlob());
  return {blob_data, static_cast<std::size_t>(column.getBytes())};
}

// Returns the key in `column`, or nullopt if the blob does not have the length of a key.
inline std::optional<CryptoKey> read_key(const SQLite::Column& column) {
  const ByteView blob = get_blob(column);
  CryptoKey key{};
  if (blob.size() != key.size()) {
    return std::nullopt;
  }
  std::ranges::copy(blob, key.begin());
  return key;
}

// Returns whether `row` has the column `name`, which a database of an older version may lack.
inline bool has_column(const Statement& row, std::string_view name) {
  for (int index = 0; index < row.getColumnCount(); ++index) {
    if (row.getColumnName(index) == name) {
      return true;
    }
  }
  return false;
}

// Binds `value` to the parameter at the 1-based `index`. If `value` is nullopt, the parameter is
// unchanged.
template <class T>
void bind_parameter(Statement& statement, int index, const T& value) {
  if constexpr (std::is_enum_v<T> || std::integral<T>) {
    statement.bind(index, static_cast<std::int64_t>(value));
  } else if constexpr (std::convertible_to<T, ByteView>) {
    statement.bind(index, value.data(), static_cast<int>(value.size()));
  } else if constexpr (std::same_as<T, InternedString>) {
    statement.bindNoCopy(index, value.get_text());
  } else if constexpr (std::same_as<T, Ticks>) {
    statement.bind(index, value.count());
  } else if constexpr (binary::is_specialization_of<T, std::optional>) {
    if (value) {
      bind_parameter(statement, index, *value);
    }
  } else if constexpr (std::same_as<T, Value>) {
    std::visit([&](const auto& alternative) { bind_parameter(statement, index, alternative); },
               value);
  } else {
    statement.bind(index, value);
  }
}

// Executes SQL with bound arguments. Each statement is prepared once and cached by the address of
// its text.
class StatementCache {
 public:
  explicit StatementCache(SQLite::Database& database) : database_{database} {}

  // Executes `sql` with `arguments`, and returns the number of rows changed.
  template <class... Arguments>
  int execute(const char* sql, const Arguments&... arguments) {
    return bind_arguments(sql, arguments...).exec();
  }

  // Executes `sql` and calls `read` for each result row.
  template <class Reader, class... Arguments>
  void for_each_row(const char* sql, Reader read, const Arguments&... arguments) {
    Statement& row = bind_arguments(sql, arguments...);
    try {
      while (row.executeStep()) {
        read(row);
      }
    } catch (...) {
      row.tryReset();  // An unfinished query would hold its read lock, and block checkpoints.
      throw;
    }
  }

  // Executes `sql` and returns the first column of the last row. Returns nullopt if there is no row
  // or the value is NULL.
  template <class... Arguments>
  std::optional<std::int64_t> query_integer(const char* sql, const Arguments&... arguments) {
    std::optional<std::int64_t> result;
    const auto read = [&](Statement& row) {
      result = row.isColumnNull(0) ? std::nullopt : std::optional{row.getColumn(0).getInt64()};
    };
    for_each_row(sql, read, arguments...);
    return result;
  }

  template <class... Arguments>
  bool has_row(const char* sql, const Arguments&... arguments) {
    bool has_match = false;
    for_each_row(sql, [&](Statement& /*row*/) { has_match = true; }, arguments...);
    return has_match;
  }

  // Returns the cached statement for `sql`, with every parameter null.
  Statement& prepare_statement(const char* sql) {
    Statement& statement = statements_.try_emplace(sql, database_, sql).first->second;
    HEARSAY_CHECK(!statement.hasRow());  // A reset would restart an enclosing `for_each_row`.
    statement.tryReset();
    statement.clearBindings();
    return statement;
  }

  [[nodiscard]] bool is_in_transaction() const {
    return sqlite3_get_autocommit(database_.getHandle()) == 0;
  }

  SQLite::Database& get_database() { return database_; }

 private:
  // Returns the cached statement for `sql` with one of `arguments` bound to each parameter.
  template <class... Arguments>
  Statement& bind_arguments(const char* sql, const Arguments&... arguments) {
    Statement& statement = prepare_statement(sql);
    HEARSAY_CHECK(statement.getBindParameterCount() == static_cast<int>(sizeof...(arguments)));
    if constexpr (sizeof...(arguments) > 0) {
      int index = 0;
      (bind_parameter(statement, ++index, arguments), ...);
    }
    return statement;
  }

  SQLite::Database& database_;
  std::unordered_map<const char*, Statement> statements_;
};

}  // namespace hearsay::db
