#pragma once

// The parser for Yarn markup. Markup is parsed when a line or its translation is loaded, before
// values are substituted, so a value such as a player's name is never interpreted as markup.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hearsay::script {

struct PatternSegment;
using Pattern = std::vector<PatternSegment>;

// One element of a parsed line: literal text, a placeholder, or a marker that selects between
// texts.
struct PatternSegment {
  enum class Kind : std::uint8_t {
    literal,
    value,    // The line's value at `index`.
    subject,  // The `value` property of the enclosing selector marker.
    // For `select`, `plural` and `ordinal`, `children` holds the property "value" and one property
    // per case.
    select,
    plural,
    ordinal,
    property,  // `text` is the property's name.
  };

  Kind kind = Kind::literal;
  std::uint32_t index = 0;
  std::string text;
  Pattern children;
};

// The result of `parse_markup`.
struct Markup {
  Pattern pattern;
  // The message of the first parse error, or an empty string. A tag or placeholder that cannot be
  // parsed is kept in `pattern` as literal text.
  std::string error;
};

// Parses the markup in `source`. The placeholders {0}, {1} and so on are 0-based indexes into the
// line's `value_count` values.
Markup parse_markup(std::string_view source, std::size_t value_count);

// Returns a pattern that consists of `text` alone, without parsing markup.
inline Pattern make_literal_pattern(std::string text) {
  return {{.text = std::move(text)}};
}

// Returns the offset of the colon after the speaker name in `source`, or `npos` if there is no
// speaker prefix or no visible text after the colon.
std::size_t find_speaker_colon(std::string_view source);

// A line split into its speaker name and its text. Both members are unparsed markup.
struct SpeakerSplit {
  std::string speaker;
  std::string text;
};

// Splits `source` into speaker and text. The speaker comes from a [character name=...] marker, or
// else from a "Name:" prefix. Returns `std::nullopt` if `source` has neither.
std::optional<SpeakerSplit> split_speaker(std::string_view source);

}  // namespace hearsay::script
