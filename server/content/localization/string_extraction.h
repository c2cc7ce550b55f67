#pragma once

#include "server/content/localization/string_table.h"
#include "server/model/content.h"

namespace hearsay::content {

// The `context` of the engine's built-in interface strings.
inline constexpr const char* interface_context = "(interface)";

// A translatable, player-visible string.
struct SourceString {
  enum class Kind : std::uint8_t {
    line,
    phrase,  // A string that is looked up by its source text, in any context.
    // A phrase whose translation is also sent to clients.
    client_phrase,
  };

  Kind kind = Kind::line;
  StringRow row;            // The string table row as first exported, with no translation.
  script::Address address;  // The address of the statement, if `kind` is `line`.
};

// Returns every translatable string of `content`: the dialogue lines in script order, and then
// names, verbs, banners and interface strings.
std::vector<SourceString> extract_source_strings(const Content& content);

// Returns whether `row` was translated from the current source text in `source_row`.
bool is_translation_current(const StringRow& row, const StringRow& source_row);

}  // namespace hearsay::content
