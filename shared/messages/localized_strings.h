#pragma once

// Hearsay's built-in player-facing strings, which a world can translate along with its own.

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "shared/core/sorted_map.h"

namespace hearsay {

// Maps each source string to its translation.
using TranslationTable = SortedMap<std::string, std::string>;

// Returns `text` translated with `translations`. Text is translated only when sent to a client.
// Until then, the phrases of a composite text are delimited by control characters, which no player
// can type.
std::string translate_text(const TranslationTable& translations, std::string_view text);

// Encodes `phrase` with `arguments` for the placeholders {0}, {1} and so on. `translate_text` later
// translates and substitutes each argument.
std::string format_phrase(std::string_view phrase, std::initializer_list<std::string> arguments);

// Returns `name` marked as untranslatable, for an argument of `format_phrase` such as a player
// name.
std::string mark_untranslatable(std::string_view name);

// Returns `phrase` between delimiters, so that `phrase` remains translatable when a script inserts
// it into a line.
std::string embed_phrase(std::string_view phrase);
bool has_embedded_phrase(std::string_view text);

// Joins `phrases`, which may have arguments, with `separator`. Each phrase remains translatable.
std::string join_phrases(std::span<const std::string> phrases, std::string_view separator = ", ");

namespace phrase {

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HEARSAY_PHRASE(name, text) inline constexpr const char* name = text;
#include "shared/messages/phrases.def"
#undef HEARSAY_PHRASE

// Lists every built-in phrase, for string extraction.
inline constexpr auto all_phrases = std::to_array<const char*>({
#define HEARSAY_PHRASE(name, text) name,
#include "shared/messages/phrases.def"
#undef HEARSAY_PHRASE
});

}  // namespace phrase
}  // namespace hearsay
