#pragma once

// Reads and writes the CSV string tables that translators edit.

#include <map>

#include "server/diagnostics/diagnostics.h"

namespace hearsay::content {

// One row of a string table. `context`, `previous_source` and `source_hash` are the columns
// "where", "was" and "lock".
struct StringRow {
  std::string id;
  std::string context;
  std::string speaker;
  std::string source;
  std::string translation;
  // The row status: "changed" from a source change until the translator clears the cell, or
  // "unused" if the source string was removed.
  std::string status;
  std::string previous_source;  // The source text from which a changed row was translated.
  // The hash of `source`, used to detect changes. A spreadsheet may convert the source text to a
  // date, but does not alter the hash.
  std::string source_hash;
  // The cells of any additional columns, keyed by heading.
  std::map<std::string, std::string> custom_cells;
  int line = 1;
};

// Parses `source` as a string table, whose separator may be a comma, a semicolon or a tab. Rows
// above the header row are ignored. If there is no header row, adds an error to `diagnostics` and
// returns no rows.
std::vector<StringRow> read_string_table(const SourceFile& source, Diagnostics& diagnostics);

// Returns `rows` as CSV, escaped so that a spreadsheet cannot interpret a cell as a formula.
std::string write_string_table(std::span<const StringRow> rows);

}  // namespace hearsay::content
