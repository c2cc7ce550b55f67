#include "db/records/redaction.h"

#include <algorithm>

#include "shared/core/reflection_visitor.h"
#include "shared/messages/localized_strings.h"

namespace hearsay {
namespace {

bool is_word_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9');
}

}  // namespace

std::size_t find_word(std::string_view text, std::string_view word, std::size_t start) {
  for (std::size_t offset = text.find(word, start); offset != std::string_view::npos;
       offset = text.find(word, offset + 1)) {
    const std::size_t end = offset + word.size();
    if ((offset == 0 || !is_word_byte(text[offset - 1])) &&
        (end == text.size() || !is_word_byte(text[end]))) {
      return offset;
    }
  }
  return std::string_view::npos;
}

bool Redaction::apply(Value& value) const {
  auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || name.empty()) {
    return false;
  }

  const std::string_view replacement = phrase::anonymous_player;
  const std::string marker = mark_untranslatable("");
  bool is_changed = false;
  for (std::size_t offset = find_word(*text, name); offset != std::string::npos;) {
    const bool is_marked = std::string_view{*text}.substr(0, offset).ends_with(marker);
    if (is_marked || !is_name_in_content) {
      text->replace(offset, name.size(), replacement);
      is_changed = true;
    }
    offset = find_word(*text, name,
                       offset + (is_marked || !is_name_in_content ? replacement.size() : 1));
  }
  return is_changed;
}

bool Redaction::apply(ScriptCursor& cursor) const {
  bool is_changed = false;
  const auto redact_value = [&](Value* value) {
    is_changed = apply(*value) || is_changed;
    return true;
  };
  visit_recursively(cursor, redact_value);
  return is_changed;
}

bool Redaction::apply(std::vector<EventRecord>& events) const {
  return std::erase_if(events,
                       [&](const EventRecord& event) { return event.id.actor == account; }) > 0;
}

}  // namespace hearsay
