#include "shared/core/strings.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <unicode/utf8.h>

#include "shared/core/limits.h"

namespace hearsay {
namespace {

// Returns the code point at `offset`, and advances `offset` past it. The result is negative for
// malformed UTF-8.
UChar32 read_code_point(std::string_view text, std::size_t& offset) {
  UChar32 character = 0;
  const auto* bytes = to_byte_view(text).data();
  U8_NEXT(bytes, offset, text.size(), character);  // NOLINT
  return character;
}

// Returns whether `character` is a control character, a line break or a bidirectional override.
bool is_layout_control_character(UChar32 character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
         (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

std::size_t get_valid_utf8_length(std::string_view text) {
  std::size_t valid_length = 0;
  for (std::size_t offset = 0; offset < text.size() && read_code_point(text, offset) >= 0;) {
    valid_length = offset;
  }
  return valid_length;
}

int count_characters(std::string_view utf8) {
  return static_cast<int>(
      std::ranges::count_if(utf8, [](char byte) { return !U8_IS_TRAIL(byte); }));
}

bool is_printable(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    if (is_layout_control_character(read_code_point(text, offset))) {
      return false;
    }
  }
  return true;
}

std::string quote_string(std::string_view text) {
  // FMT_COMPILE is used because Debian's spdlog exports code from an older fmt, which mishandles
  // invalid UTF-8. `buffer` is used because fmt 9.1 overruns the output when escaping directly into
  // a string.
  fmt::memory_buffer buffer;
  fmt::format_to(fmt::appender{buffer}, FMT_COMPILE("{:?}"), text);
  return fmt::to_string(buffer);
}

std::string quote_if_unprintable(std::string_view text) {
  return is_printable(text) ? std::string{text} : quote_string(text);
}

bool is_valid_player_name(std::string_view name) {
  return is_printable(name) && !name.empty() && trim_whitespace(name) == name &&
         count_characters(name) <= max_player_name_characters;
}

std::string_view trim_whitespace(std::string_view text) {
  const auto is_whitespace = [](char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
  };
  while (!text.empty() && is_whitespace(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_whitespace(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view strip_byte_order_mark(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::vector<std::string_view> split_string(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view token = trim_whitespace(text.substr(0, end)); !token.empty()) {
      tokens.push_back(token);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return tokens;
}

std::pair<std::string_view, std::string_view> split_first_word(std::string_view text) {
  text = trim_whitespace(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  return {word, trim_whitespace(text.substr(word.size()))};
}

std::string to_lower_case(std::string_view text) {
  std::string result{text};
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return result;
}

std::string normalize_language_tag(std::string_view text) {
  std::string tag = to_lower_case(text);
  std::ranges::replace(tag, '_', '-');
  return tag;
}

bool is_language_tag(std::string_view text) {
  const std::string tag = normalize_language_tag(text);
  const std::size_t letter_count = std::min(tag.find('-'), tag.size());
  return letter_count >= 2 && letter_count <= 3 &&
         tag.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
#ifdef __cpp_lib_to_chars
  const char* const last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number);
  const bool is_valid = error == std::errc{} && end == last;
#else
  // libc++ 19 has no from_chars for double. A stream would also accept spaces, "+1" and "0x1".
  std::istringstream stream{std::string{text}};
  stream.imbue(std::locale::classic());
  const bool is_valid = text.find_first_not_of("0123456789.eE+-") == std::string_view::npos &&
                        !text.starts_with('+') && !(stream >> number).fail() && stream.eof();
#endif
  return is_valid && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= 0x1p53) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*number);
}

std::string to_hex(ByteView bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace hearsay
