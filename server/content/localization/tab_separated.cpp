#include "server/content/localization/tab_separated.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <vector>

#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

constexpr std::string_view tsv_delimiters = "\t\r\n";

struct TsvHeader {
  std::size_t id_index = 0;
  bool is_quoted = false;
};

struct TsvCell {
  std::string_view text;  // The raw cell text, including any enclosing quotation marks.
  std::string_view delimiter;
  bool is_quoted = false;
};

// Splits `text` at each `delimiter`, keeping empty fields.
std::vector<std::string_view> split_fields(std::string_view text, char delimiter) {
  std::vector<std::string_view> fields;
  for (const auto field : std::views::split(text, delimiter)) {
    fields.emplace_back(field.begin(), field.end());
  }
  return fields;
}

TsvHeader find_tsv_header(std::string_view table) {
  for (const std::string_view line : split_fields(table, '\n')) {
    const std::vector<std::string_view> fields = split_fields(line, '\t');
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (const std::string name = to_lower_case(trim_whitespace(fields[index]));
          name == "id" || name == R"("id")") {
        return {.id_index = index, .is_quoted = name != "id"};
      }
    }
  }
  return {};
}

// Returns the length of the quoted cell at the start of `text`, or nullopt if `text` does not start
// with a well-formed quoted cell.
std::optional<std::size_t> measure_quoted_cell(std::string_view text) {
  std::size_t index = text.find_first_not_of(' ');
  if (index == std::string_view::npos || text[index] != '"') {
    return std::nullopt;
  }
  index = text.find('"', index + 1);
  while (index != std::string_view::npos && text.substr(index + 1).starts_with('"')) {
    index = text.find('"', index + 2);
  }
  if (index == std::string_view::npos) {
    return std::nullopt;
  }
  const std::size_t end = std::min(text.find_first_not_of(' ', index + 1), text.size());
  return end == text.size() || tsv_delimiters.contains(text[end]) ? std::optional{end}
                                                                  : std::nullopt;
}

// Returns whether the first `length` bytes of `text` contain a tab and extend into a later line
// that has an id in the column `id_index`.
bool overlaps_another_row(std::string_view text, std::size_t length, std::size_t id_index) {
  if (!text.substr(0, length).contains('\t')) {
    return false;
  }
  const auto lines = split_fields(text.substr(0, text.find('\n', length)), '\n');
  return std::ranges::any_of(lines | std::views::drop(1), [&](std::string_view line) {
    const std::vector<std::string_view> fields = split_fields(line, '\t');
    const std::string_view id =
        fields.size() > std::max<std::size_t>(id_index, 1) ? trim_whitespace(fields[id_index]) : "";
    return !id.empty() && !id.contains(' ');
  });
}

std::vector<TsvCell> split_tsv_cells(std::string_view table, std::size_t id_index) {
  std::vector<TsvCell> cells;
  while (!table.empty()) {
    const std::optional<std::size_t> quoted_length = measure_quoted_cell(table);
    const bool is_quoted = quoted_length && !overlaps_another_row(table, *quoted_length, id_index);
    const std::size_t length = is_quoted
                                   ? quoted_length.value_or(0)
                                   : std::min(table.find_first_of(tsv_delimiters), table.size());
    cells.push_back({table.substr(0, length), table.substr(length, 1), is_quoted});
    table.remove_prefix(std::min(length + 1, table.size()));
  }
  return cells;
}

// Returns whether the quoted `cell` contains a character that requires quoting.
bool requires_quoting(std::string_view cell) {
  return cell.find_first_of(tsv_delimiters) != std::string_view::npos ||
         std::ranges::count(cell, '"') > 2;
}

std::string quote_tsv_cell(std::string_view cell) {
  std::string quoted_cell = "\"";
  for (const char byte : cell) {
    quoted_cell.append(byte == '"' ? 2 : 1, byte);
  }
  return quoted_cell + '"';
}

}  // namespace

std::string escape_literal_quotes(std::string_view table) {
  const TsvHeader header = find_tsv_header(table);
  const std::vector<TsvCell> cells = split_tsv_cells(table, header.id_index);

  // If the exporter wrote cells verbatim, the quotation marks around a cell such as "Yes" are also
  // literal.
  const bool is_verbatim = !header.is_quoted && std::ranges::any_of(cells, [](const TsvCell& cell) {
    return !cell.is_quoted && cell.text.contains('"');
  });

  std::string escaped_table;
  for (const TsvCell& cell : cells) {
    const bool has_literal_quotes =
        cell.is_quoted ? is_verbatim && !requires_quoting(cell.text) : cell.text.contains('"');
    escaped_table += has_literal_quotes ? quote_tsv_cell(cell.text) : std::string{cell.text};
    escaped_table += cell.delimiter;
  }
  return escaped_table;
}

}  // namespace hearsay::content
