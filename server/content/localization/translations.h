#pragma once

#include "server/content/localization/string_extraction.h"

namespace hearsay::content {

// Returns the translations of `source_strings` into `language`, read from `table`. Adds a warning
// to `diagnostics` for each missing, outdated or invalid translation; missing interface strings
// share one warning. The result is empty if `table` has errors.
Translation read_translation(const SourceFile& table, const std::string& language,
                             const Content& content, std::span<const SourceString> source_strings,
                             Diagnostics& diagnostics);

// Returns a row for each of `source_strings`, with the translations and custom cells of
// `existing_rows`. An existing row that has a translation or custom cells but matches no source
// string is appended with the status "unused".
std::vector<StringRow> update_rows(std::span<const StringRow> existing_rows,
                                   std::span<const SourceString> source_strings);

// Returns `existing_rows` with the translations of `incoming_rows` applied. An outdated incoming
// translation does not replace a translation that is current for `source_strings`.
std::vector<StringRow> merge_rows(std::vector<StringRow> existing_rows,
                                  std::span<const StringRow> incoming_rows,
                                  std::span<const SourceString> source_strings);

}  // namespace hearsay::content
