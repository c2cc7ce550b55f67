#include "shared/messages/localized_strings.h"

#include <algorithm>
#include <ranges>

#include "shared/core/strings.h"

namespace hearsay {
namespace {

constexpr char phrase_delimiter = '\x1d';
constexpr char untranslatable_marker = '\x1e';
constexpr char argument_delimiter = '\x1f';

std::string look_up_translation(const TranslationTable& translations, std::string_view text) {
  if (text.starts_with(untranslatable_marker)) {
    return std::string{text.substr(1)};
  }
  const auto it = translations.find(text);
  return it == translations.end() ? std::string{text} : it->second;
}

std::string translate_single_phrase(const TranslationTable& translations, std::string_view text) {
  std::vector<std::string> segments;
  for (const auto segment : std::views::split(text, argument_delimiter)) {
    segments.push_back(look_up_translation(translations, {segment.begin(), segment.end()}));
  }

  std::string result;
  for (std::string_view remaining = segments.empty() ? std::string_view{} : segments.front();
       !remaining.empty();) {
    const bool is_placeholder = remaining.size() > 2 && remaining[0] == '{' &&
                                remaining[2] == '}' && remaining[1] >= '0' &&
                                remaining[1] - '0' + 1 < std::ssize(segments);
    result += is_placeholder ? segments[remaining[1] - '0' + 1] : remaining.substr(0, 1);
    remaining.remove_prefix(is_placeholder ? 3 : 1);
  }
  return result;
}

}  // namespace

std::string translate_text(const TranslationTable& translations, std::string_view text) {
  if (std::ranges::none_of(
          text, [](char byte) { return byte >= phrase_delimiter && byte <= argument_delimiter; })) {
    return look_up_translation(translations, text);
  }

  std::string result;
  for (const auto phrase : std::views::split(text, phrase_delimiter)) {
    result += translate_single_phrase(translations, {phrase.begin(), phrase.end()});
  }
  return result;
}

std::string format_phrase(std::string_view phrase, std::initializer_list<std::string> arguments) {
  std::string text{phrase};
  for (const std::string& argument : arguments) {
    text += argument_delimiter + argument;
  }
  return text;
}

std::string mark_untranslatable(std::string_view name) {
  return untranslatable_marker + std::string{name};
}

std::string embed_phrase(std::string_view phrase) {
  return phrase_delimiter + std::string{phrase} + phrase_delimiter;
}

bool has_embedded_phrase(std::string_view text) {
  return text.contains(phrase_delimiter);
}

std::string join_phrases(std::span<const std::string> phrases, std::string_view separator) {
  std::string text;
  for (const std::string& phrase : phrases) {
    if (!text.empty() && !phrase.empty()) {
      text += phrase_delimiter + mark_untranslatable(separator) + phrase_delimiter;
    }
    text += phrase;
  }
  return text;
}

}  // namespace hearsay
