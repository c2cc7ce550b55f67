#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "shared/core/bytes.h"

namespace hearsay {

// Returns the length in bytes of the longest prefix of `text` that is well-formed UTF-8.
std::size_t get_valid_utf8_length(std::string_view text);

inline bool is_utf8(std::string_view text) {
  return get_valid_utf8_length(text) == text.size();
}

// Returns the number of Unicode code points in `utf8`.
int count_characters(std::string_view utf8);

// Returns whether `text` is well-formed UTF-8 with no control, line break or bidirectional override
// characters.
bool is_printable(std::string_view text);

// Returns `text` in double quotes, and escapes every character that could be used for log
// injection.
std::string quote_string(std::string_view text);

// Returns `text` unchanged if it is printable, and otherwise `quote_string(text)`.
std::string quote_if_unprintable(std::string_view text);

// Returns whether `name` is printable, has 1 to `max_player_name_characters` characters, and has no
// leading or trailing whitespace.
bool is_valid_player_name(std::string_view name);

std::string_view trim_whitespace(std::string_view text);

// Returns `text` without the leading UTF-8 byte order mark that some editors write.
std::string_view strip_byte_order_mark(std::string_view text);

// Splits `text` at each character in `separators`. Returns the trimmed, non-empty tokens.
std::vector<std::string_view> split_string(std::string_view text, std::string_view separators);

// Returns the first word of `text` and the remainder, both trimmed.
std::pair<std::string_view, std::string_view> split_first_word(std::string_view text);

// Returns `text` in lower case. Only the ASCII letters A to Z are converted.
std::string to_lower_case(std::string_view text);

// Returns the canonical form of a language tag: both "pt_BR" and "PT-br" become "pt-br".
std::string normalize_language_tag(std::string_view text);

// Returns whether `text` has the syntax of a language tag.
bool is_language_tag(std::string_view text);

// Parses all of `text` as a finite number, independently of the locale. Returns nullopt on failure.
std::optional<double> parse_number(std::string_view text);

// Like `parse_number`, but the number must be an integer whose magnitude is below 2^53.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::string to_hex(ByteView bytes);

}  // namespace hearsay
