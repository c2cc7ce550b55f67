#pragma once

#include <string>

#include "db/tables/descriptors.h"

namespace hearsay::db {

// The SQLite statements for one saved table. In the comments, "the columns" are those of the
// table's schema, in order. A statement that does not apply to the table is empty.
struct TableStatements {
  // Inserts or updates a row. The parameters are the account and the columns, or only the columns
  // for a singleton.
  std::string upsert;
  // Deletes one row. The parameters are the account and the key columns.
  std::string delete_by_key;
  // Selects the columns, followed by the row's age in seconds if the table has a timestamp. The
  // parameter is the account; a singleton has no parameter.
  std::string select;
  // Selects the columns and the row count for each distinct value of the reference columns. Every
  // other column is null, except for the sampled column.
  std::string count_references;
  // Deletes a key from several accounts. The parameters are a half-open account range and the key
  // columns.
  std::string delete_in_accounts;
  // Selects the columns and the account of each row whose value contains a search string. The
  // parameters are a half-open account range and that string.
  std::string search_in_accounts;
};

TableStatements build_table_statements(const TableSchema& table);

// Returns the statements for the table of `T`, which are built on the first call.
template <class T>
const TableStatements& get_table_statements() {
  // Never destroyed, because a store may still commit while static objects are being destroyed.
  static const auto* const statements =
      new TableStatements{build_table_statements(build_table_schema<T>())};
  return *statements;
}

}  // namespace hearsay::db
