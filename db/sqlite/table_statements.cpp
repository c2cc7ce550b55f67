#include "db/sqlite/table_statements.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "shared/core/check.h"

namespace hearsay::db {
namespace {

using ColumnFilter = bool (*)(const ColumnSchema&);

bool is_any_column(const ColumnSchema& /*column*/) {
  return true;
}

bool is_key_column(const ColumnSchema& column) {
  return column.is_key;
}

bool is_value_column(const ColumnSchema& column) {
  return !column.is_key;
}

bool is_searched_column(const ColumnSchema& column) {
  return !column.is_key && !column.is_derived && column.type != ColumnType::integer;
}

// Formats `pattern` for each column of `table` that `filter` accepts, and joins the results with
// `separator`. In `pattern`, {0} is the placeholder for the column name.
std::string join_columns(const TableSchema& table, ColumnFilter filter, std::string_view pattern,
                         std::string_view separator = ", ") {
  std::vector<std::string> terms;
  for (const ColumnSchema& column : table.columns) {
    if (filter(column)) {
      terms.push_back(fmt::format(fmt::runtime(pattern), column.name));
    }
  }
  return fmt::format("{}", fmt::join(terms, separator));
}

std::string build_upsert(const TableSchema& table) {
  std::string names = join_columns(table, is_any_column, "{0}");
  std::string values = join_columns(table, is_any_column, "?");
  std::string assignments = join_columns(table, is_value_column, "{0} = excluded.{0}");
  if (!table.timestamp_column.empty()) {
    names += fmt::format(", {}", table.timestamp_column);
    values += ", unixepoch()";
    assignments += fmt::format(", {0} = excluded.{0}", table.timestamp_column);
  }

  const std::string insertion =
      fmt::format("INTO {} (account, {}) VALUES (?, {})", table.name, names, values);
  return table.has_large_rows
             ? fmt::format("INSERT {} ON CONFLICT DO UPDATE SET {}", insertion, assignments)
             : "REPLACE " + insertion;
}

// Builds the `count_references` query for `table`. The query names only the required columns,
// because a database with an older schema may lack the others.
std::string build_reference_count(const TableSchema& table) {
  if (table.reference_columns.empty()) {
    return "";
  }

  std::vector<std::string_view> results;
  std::size_t reference_count = 0;
  for (const ColumnSchema& column : table.columns) {
    const bool is_reference = std::ranges::count(table.reference_columns, column.name) > 0;
    reference_count += is_reference ? 1 : 0;
    results.push_back(is_reference || column.name == table.sampled_column ? column.name : "NULL");
  }
  HEARSAY_CHECK(reference_count == table.reference_columns.size());
  HEARSAY_CHECK(table.sampled_column.empty() ||
                std::ranges::count(results, table.sampled_column) > 0);
  return fmt::format("SELECT {}, count(*) FROM {} GROUP BY {}", fmt::join(results, ", "),
                     table.name, fmt::join(table.reference_columns, ", "));
}

}  // namespace

TableStatements build_table_statements(const TableSchema& table) {
  HEARSAY_CHECK(!table.columns.empty());
  const std::string names = join_columns(table, is_any_column, "{0}");
  if (table.is_singleton) {
    return {.upsert = fmt::format("UPDATE {} SET {}", table.name,
                                  join_columns(table, is_any_column, "{0} = ?")),
            .select = fmt::format("SELECT {} FROM {}", names, table.name)};
  }

  const std::string age = table.timestamp_column.empty()
                              ? ""
                              : fmt::format(", unixepoch() - {}", table.timestamp_column);
  TableStatements statements{
      .upsert = build_upsert(table),
      .select = fmt::format("SELECT {}{} FROM {} WHERE account = ?", names, age, table.name),
      .count_references = build_reference_count(table)};

  const std::string key_condition = join_columns(table, is_key_column, " AND {0} = ?", "");
  const std::string account_range =
      fmt::format("FROM {} WHERE account >= ? AND account < ?", table.name);
  statements.delete_by_key =
      fmt::format("DELETE FROM {} WHERE account = ?{}", table.name, key_condition);
  statements.delete_in_accounts = fmt::format("DELETE {}{}", account_range, key_condition);

  // `instr` compares bytes only if both of its arguments are blobs.
  const std::string text_condition = join_columns(
      table, is_searched_column,
      "typeof({0}) IN ('text', 'blob') AND instr(CAST({0} AS BLOB), CAST(?3 AS BLOB))", " OR ");
  if (!text_condition.empty()) {
    statements.search_in_accounts =
        fmt::format("SELECT {}, account {} AND ({})", names, account_range, text_condition);
  }
  return statements;
}

}  // namespace hearsay::db
