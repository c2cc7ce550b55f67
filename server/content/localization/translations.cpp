#include "server/content/localization/translations.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "shared/core/limits.h"

namespace hearsay::content {
namespace {

using RowsById = std::unordered_map<std::string, const StringRow*>;

template <class Range, class Projection = std::identity>
RowsById index_rows_by_id(const Range& elements, Projection get_row = {}) {
  RowsById rows;
  for (const auto& element : elements) {
    const StringRow& row = std::invoke(get_row, element);
    rows[row.id] = &row;
  }
  return rows;
}

const StringRow* find_row(const RowsById& rows, const std::string& id) {
  const auto it = rows.find(id);
  return it == rows.end() ? nullptr : it->second;
}

bool is_translated(const StringRow* row) {
  return row != nullptr && !row->translation.empty();
}

// Adds `translated_text` to `translation`. Returns an error message if the text is invalid, and
// otherwise an empty string.
std::string add_translation(const SourceString& source_string, const std::string& translated_text,
                            const script::Program& program, Translation& translation) {
  if (translated_text.size() > max_text_bytes) {
    return fmt::format("it is over {} bytes long", max_text_bytes);
  }
  if (source_string.kind != SourceString::Kind::line) {
    translation.phrases[source_string.row.source] = translated_text;
    if (source_string.kind == SourceString::Kind::client_phrase) {
      translation.client_phrases[source_string.row.source] = translated_text;
    }
    return {};
  }

  const LineId id = program[source_string.address].id;
  script::Markup markup =
      program.texts.at(id).has_markup
          ? script::parse_markup(translated_text,
                                 program.find_line(source_string.address)->values.size())
          : script::Markup{script::make_literal_pattern(translated_text)};
  if (markup.error.empty()) {
    translation.lines[id] = std::move(markup.pattern);
  }
  return markup.error;
}

// Removes and returns the element of `unmatched_rows` with the smallest edit distance to
// `source_row`, or returns null if no row is similar enough. An untagged line gets a new id when
// its text changes, so its previous row can be found only by similarity.
const StringRow* pop_most_similar_row(std::vector<const StringRow*>& unmatched_rows,
                                      const StringRow& source_row) {
  std::size_t min_distance = (source_row.source.size() / 2) + 1;
  const StringRow* most_similar_row = nullptr;
  for (const StringRow* row : unmatched_rows) {
    if (const std::size_t distance = compute_edit_distance(row->source, source_row.source);
        distance < min_distance) {
      min_distance = distance;
      most_similar_row = row;
    }
  }
  std::erase(unmatched_rows, most_similar_row);
  return most_similar_row;
}

StringRow copy_translator_cells(const StringRow& source_row, const StringRow& existing_row) {
  StringRow row = source_row;
  row.translation = existing_row.translation;
  row.custom_cells = existing_row.custom_cells;
  if (is_translated(&existing_row) && !is_translation_current(existing_row, source_row)) {
    const bool was_already_changed =
        existing_row.status == "changed" || existing_row.status == "unused";
    row.status = "changed";
    row.previous_source = was_already_changed && !existing_row.previous_source.empty()
                              ? existing_row.previous_source
                              : existing_row.source;
  } else if (existing_row.status != "changed" && existing_row.status != "unused") {
    row.status = existing_row.status;
  }
  return row;
}

}  // namespace

Translation read_translation(const SourceFile& table, const std::string& language,
                             const Content& content, std::span<const SourceString> source_strings,
                             Diagnostics& diagnostics) {
  const int initial_error_count = diagnostics.get_error_count();
  const std::vector<StringRow> table_rows = read_string_table(table, diagnostics);
  if (diagnostics.get_error_count() > initial_error_count) {
    return {};
  }

  Translation translation{language};
  const RowsById rows = index_rows_by_id(table_rows);
  // Untranslated interface strings are reported in one combined warning, because individual
  // warnings would obscure the world's other diagnostics.
  std::vector<std::string_view> untranslated_interface_strings;
  for (const SourceString& source_string : source_strings) {
    const StringRow* row = find_row(rows, source_string.row.id);
    const auto add_warning = [&](const std::string& message) {
      const bool is_line = row == nullptr && source_string.kind == SourceString::Kind::line;
      diagnostics.add_warning(
          is_line ? content.program.get_location(source_string.address)
                  : SourceLocation{table.get_file_name(), row != nullptr ? row->line : 1},
          fmt::format("{} {}", quote_string(source_string.row.source), message));
    };

    if (!is_translated(row) && source_string.row.context == interface_context) {
      untranslated_interface_strings.push_back(source_string.row.source);
    } else if (!is_translated(row)) {
      add_warning(fmt::format("has no translation into {}", language));
    } else if (!is_translation_current(*row, source_string.row)) {
      add_warning(fmt::format("has changed since it was translated into {}", language));
    } else if (const std::string error_message =
                   add_translation(source_string, row->translation, content.program, translation);
               !error_message.empty()) {
      add_warning(fmt::format("has a translation that cannot be used: {}", error_message));
    }
  }
  if (!untranslated_interface_strings.empty()) {
    diagnostics.add_warning(
        {table.get_file_name()},
        fmt::format("the interface has no translation into {} for {} of its rows, such as {}",
                    language, untranslated_interface_strings.size(),
                    quote_string(untranslated_interface_strings.front())));
  }
  return translation;
}

std::vector<StringRow> update_rows(std::span<const StringRow> existing_rows,
                                   std::span<const SourceString> source_strings) {
  const RowsById source_rows = index_rows_by_id(source_strings, &SourceString::row);
  const RowsById existing_rows_by_id = index_rows_by_id(existing_rows);
  std::map<std::string, std::vector<const StringRow*>> unmatched_rows;
  for (const StringRow& row : existing_rows) {
    if (!source_rows.contains(row.id) && (is_translated(&row) || !row.custom_cells.empty())) {
      unmatched_rows[row.context].push_back(&row);
    }
  }

  std::vector<StringRow> rows;
  for (const SourceString& source_string : source_strings) {
    const StringRow* previous_row = find_row(existing_rows_by_id, source_string.row.id);
    if (const StringRow* most_similar_row =
            is_translated(previous_row)
                ? nullptr
                : pop_most_similar_row(unmatched_rows[source_string.row.context],
                                       source_string.row)) {
      previous_row = most_similar_row;
    }
    rows.push_back(previous_row != nullptr ? copy_translator_cells(source_string.row, *previous_row)
                                           : source_string.row);
  }

  for (const auto& [context, unused_rows] : unmatched_rows) {
    for (const StringRow* row : unused_rows) {
      rows.push_back(*row);
      rows.back().previous_source =
          row->status == "changed" || row->status == "unused" ? row->previous_source : "";
      rows.back().status = "unused";
    }
  }
  return rows;
}

std::vector<StringRow> merge_rows(std::vector<StringRow> existing_rows,
                                  std::span<const StringRow> incoming_rows,
                                  std::span<const SourceString> source_strings) {
  const RowsById source_rows = index_rows_by_id(source_strings, &SourceString::row);
  const auto has_current_translation = [&](const StringRow& row) {
    const StringRow* source = find_row(source_rows, row.id);
    return source != nullptr && is_translated(&row) && is_translation_current(row, *source);
  };

  std::map<std::string, StringRow> rows;
  for (StringRow& row : existing_rows) {
    rows[row.id] = std::move(row);
  }
  for (StringRow row : incoming_rows) {
    // An outdated incoming row must not overwrite a translation of the current source text.
    StringRow& merged_row = rows[row.id];
    if (is_translated(&row) &&
        (has_current_translation(row) || !has_current_translation(merged_row))) {
      row.custom_cells.merge(merged_row.custom_cells);
      merged_row = std::move(row);
    }
  }

  existing_rows.clear();
  for (auto& [id, row] : rows) {
    existing_rows.push_back(std::move(row));
  }
  return existing_rows;
}

}  // namespace hearsay::content
