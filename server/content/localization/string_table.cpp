#include "server/content/localization/string_table.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include <csv.h>
#include <fmt/core.h>

#include "server/content/localization/tab_separated.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

struct StringTableColumn {
  std::string_view heading;
  std::string StringRow::* cell;
};

constexpr std::array<StringTableColumn, 8> string_table_columns{
    {{"id", &StringRow::id},
     {"where", &StringRow::context},
     {"speaker", &StringRow::speaker},
     {"source", &StringRow::source},
     {"translation", &StringRow::translation},
     {"status", &StringRow::status},
     {"was", &StringRow::previous_source},
     {"lock", &StringRow::source_hash}}};

// Returns whether a spreadsheet could interpret `cell` as a formula. Such a cell is escaped with a
// leading apostrophe, which marks the cell as text.
bool needs_apostrophe(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
  return cell.find_first_of("=+-@\t\r") == 0;
}

struct CsvRow {
  std::vector<std::string> cells;
  int line = 1;
};

struct CsvTable {
  std::vector<CsvRow> rows{1};
  int line = 1;
  bool has_open_quote = false;
};

CsvTable parse_csv(std::string_view text, char separator) {
  const auto add_cell = [](void* bytes, std::size_t size, void* data) {
    std::string cell{trim_whitespace({static_cast<const char*>(bytes), size})};
    std::erase(cell, '\r');
    static_cast<CsvTable*>(data)->rows.back().cells.push_back(
        cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0));
  };
  const auto end_row = [](int /*terminator*/, void* data) {
    CsvTable& csv_table = *static_cast<CsvTable*>(data);
    csv_table.rows.push_back({.line = csv_table.line + 1});
  };

  CsvTable csv_table;
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });
  for (; !text.empty(); ++csv_table.line) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    csv_parse(&parser, text.data(), length, add_cell, end_row, &csv_table);
    text.remove_prefix(length);
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_table.has_open_quote = csv_fini(&parser, add_cell, end_row, &csv_table) != 0;
  csv_free(&parser);
  return csv_table;
}

bool is_header(const CsvRow& row) {
  return std::ranges::count(row.cells, "id", to_lower_case) > 0 &&
         std::ranges::count(row.cells, "translation", to_lower_case) > 0;
}

// Converts `row` to a `StringRow`, using the column headings in `header`. Reports an error and
// returns nullopt if a non-empty cell has a missing or duplicate heading.
std::optional<StringRow> read_row(const CsvRow& row, const CsvRow& header, const SourceFile& source,
                                  Diagnostics& diagnostics) {
  StringRow string_row{.line = row.line};
  for (std::size_t index = 0; index < row.cells.size(); ++index) {
    if (row.cells[index].empty()) {
      continue;
    }
    const std::string heading = index < header.cells.size() ? header.cells[index] : "";
    const auto* column = std::ranges::find(string_table_columns, to_lower_case(heading),
                                           &StringTableColumn::heading);
    std::string& cell = column != string_table_columns.end() ? string_row.*column->cell
                                                             : string_row.custom_cells[heading];
    if (heading.empty() || !cell.empty()) {
      diagnostics.add_error(
          {source.get_file_name(), row.line},
          fmt::format("cell {} of this row has no heading of its own; give it one, or "
                      "quote any text that contains the separator",
                      index + 1));
      return std::nullopt;
    }
    cell = row.cells[index];
  }
  string_row.status = to_lower_case(string_row.status);
  return string_row;
}

std::vector<StringRow> read_rows(std::span<const CsvRow> csv_table, const SourceFile& source,
                                 Diagnostics& diagnostics) {
  std::vector<StringRow> rows;
  std::map<std::string, std::size_t> indexes_by_id;
  for (const CsvRow& csv_row : csv_table.subspan(1)) {
    auto row =
        is_header(csv_row) ? std::nullopt : read_row(csv_row, csv_table[0], source, diagnostics);
    if (!row || (row->id.empty() && row->translation.empty())) {
      continue;
    }

    const auto [it, is_new] = indexes_by_id.try_emplace(row->id, rows.size());
    if (row->id.empty()) {
      diagnostics.add_error({source.get_file_name(), row->line}, "this translation has no id");
    }
    if (is_new) {
      rows.push_back(*std::move(row));
    } else if (rows[it->second].translation != row->translation) {
      diagnostics.add_error(
          {source.get_file_name(), row->line},
          fmt::format("line {} has another translation for the same id", rows[it->second].line));
    }
  }
  return rows;
}

void write_row(const std::vector<std::string>& cells, std::string& csv) {
  for (const std::string& raw_cell : cells) {
    const std::string cell = needs_apostrophe(raw_cell) ? '\'' + raw_cell : raw_cell;
    std::string quoted_cell(csv_write(nullptr, 0, cell.data(), cell.size()), ' ');
    csv_write(quoted_cell.data(), quoted_cell.size(), cell.data(), cell.size());
    csv += cell.empty() ? "" : quoted_cell;
    csv += &raw_cell == &cells.back() ? "\r\n" : ",";
  }
}

}  // namespace

std::vector<StringRow> read_string_table(const SourceFile& source, Diagnostics& diagnostics) {
  for (const char separator : {',', ';', '\t'}) {
    const CsvTable csv_table = separator == '\t'
                                   ? parse_csv(escape_literal_quotes(source.get_text()), separator)
                                   : parse_csv(source.get_text(), separator);
    const auto header = std::ranges::find_if(csv_table.rows, is_header);
    if (header == csv_table.rows.end()) {
      continue;
    }
    if (csv_table.has_open_quote) {
      diagnostics.add_error({source.get_file_name(), csv_table.rows.back().line},
                            "a quote in this row is never closed");
    }
    return read_rows({header, csv_table.rows.end()}, source, diagnostics);
  }

  diagnostics.add_error({source.get_file_name()},
                        R"(this table has no row with the headings "id" and "translation")");
  return {};
}

std::string write_string_table(std::span<const StringRow> rows) {
  std::map<std::string, std::string> custom_columns;
  for (const StringRow& row : rows) {
    custom_columns.insert(row.custom_cells.begin(), row.custom_cells.end());
  }

  // Excel reads the file as UTF-8 only if it starts with this byte order mark.
  std::string csv = "\xef\xbb\xbf";
  std::vector<std::string> cells(string_table_columns.size());
  std::ranges::transform(string_table_columns, cells.begin(), &StringTableColumn::heading);
  for (const auto& [heading, example_value] : custom_columns) {
    cells.push_back(heading);
  }
  write_row(cells, csv);

  for (const StringRow& row : rows) {
    auto cell =
        std::ranges::transform(string_table_columns, cells.begin(),
                               [&](const StringTableColumn& column) { return row.*column.cell; })
            .out;
    for (const auto& [heading, example_value] : custom_columns) {
      *cell++ = row.custom_cells.contains(heading) ? row.custom_cells.at(heading) : "";
    }
    write_row(cells, csv);
  }
  return csv;
}

}  // namespace hearsay::content
