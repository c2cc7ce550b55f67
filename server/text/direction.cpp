#include "server/text/direction.h"

#include <algorithm>
#include <cstddef>
#include <map>

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace hearsay::text {
namespace {

constexpr std::string_view left_to_right_mark = "\xe2\x80\x8e";
constexpr std::string_view right_to_left_mark = "\xe2\x80\x8f";

// Returns whether `text` has no lead byte of U+0580 or above, and so no right-to-left character.
bool is_below_hebrew_block(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xd6; });
}

struct StrongCharacters {
  bool has_left_to_right = false;
  bool has_right_to_left = false;
  Direction first_direction = Direction::left_to_right;
};

StrongCharacters scan_strong_characters(std::string_view text) {
  const auto unicode_text = icu::UnicodeString::fromUTF8(text);
  StrongCharacters strong_characters;
  for (int index = 0; index < unicode_text.length(); index = unicode_text.moveIndex32(index, 1)) {
    const UCharDirection type = u_charDirection(unicode_text.char32At(index));
    if (type == U_LEFT_TO_RIGHT) {
      strong_characters.has_left_to_right = true;
    } else if (type == U_RIGHT_TO_LEFT || type == U_RIGHT_TO_LEFT_ARABIC) {
      strong_characters.has_right_to_left = true;
      if (!strong_characters.has_left_to_right) {
        strong_characters.first_direction = Direction::right_to_left;
      }
    }
  }
  return strong_characters;
}

}  // namespace

Direction get_language_direction(const std::string& language) {
  thread_local std::map<std::string, Direction> cache;
  const auto [entry, is_new] = cache.try_emplace(language, Direction::left_to_right);
  if (UErrorCode status = U_ZERO_ERROR;
      is_new && icu::Locale::forLanguageTag(language, status).isRightToLeft() != 0) {
    entry->second = Direction::right_to_left;
  }
  return entry->second;
}

Direction get_source_direction(std::string_view source_text, const std::string& language) {
  const Direction direction = get_language_direction(language);
  if (direction == Direction::left_to_right && is_below_hebrew_block(source_text)) {
    return direction;
  }
  const StrongCharacters strong_characters = scan_strong_characters(source_text);
  return strong_characters.has_left_to_right == strong_characters.has_right_to_left
             ? direction
             : strong_characters.first_direction;
}

std::string mark_direction(std::string text, Direction direction) {
  const bool is_left_to_right = direction == Direction::left_to_right;
  if (is_left_to_right && is_below_hebrew_block(text)) {
    return text;
  }

  const std::string_view mark = is_left_to_right ? left_to_right_mark : right_to_left_mark;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view paragraph = std::string_view{text}.substr(start, end - start);
    if (!paragraph.empty() && scan_strong_characters(paragraph).first_direction != direction) {
      text.insert(start, mark);
      end += mark.size();
    }
    start = end + 1;
  }
  return text;
}

}  // namespace hearsay::text
