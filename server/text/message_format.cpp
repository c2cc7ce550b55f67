#include "server/text/message_format.h"

#include <algorithm>
#include <map>
#include <memory>

#include <unicode/plurrule.h>

#include "server/script/program/values.h"
#include "shared/core/strings.h"

namespace hearsay::text {
namespace {

using script::Pattern;
using script::PatternSegment;

// Returns the CLDR plural category of `number` in `language`, such as "one", "few" or "other".
// Returns an empty string if `number` is not numeric or the rules cannot be loaded.
std::string get_plural_category(std::string_view number, const std::string& language,
                                UPluralType type) {
  thread_local std::map<std::pair<std::string, UPluralType>, std::unique_ptr<icu::PluralRules>>
      rules_cache;
  auto& rules = rules_cache[{language, type}];
  if (!rules) {
    UErrorCode status = U_ZERO_ERROR;
    rules.reset(
        icu::PluralRules::forLocale(icu::Locale::forLanguageTag(language, status), type, status));
  }

  std::string name;
  if (const auto value = parse_number(number); value && rules) {
    rules->select(*value).toUTF8String(name);
  }
  return name;
}

struct PatternFormatter {
  std::span<const Value> values;
  const std::string& language;

  void append_pattern(const Pattern& pattern, std::string_view subject, std::string& text) const {
    for (const PatternSegment& segment : pattern) {
      if (segment.kind == PatternSegment::Kind::literal) {
        text += segment.text;
      } else if (segment.kind == PatternSegment::Kind::subject) {
        text += subject;
      } else if (segment.kind != PatternSegment::Kind::value) {
        append_selection(segment, text);
      } else if (segment.index < values.size()) {
        text += script::to_display_text(values[segment.index]);
      }
    }
  }

  // Appends to `text` the case of `marker` that matches the marker's `value` property. Falls back
  // to the case "other", and then to the value itself.
  void append_selection(const PatternSegment& marker, std::string& text) const {
    const auto find_property = [&](std::string_view name) -> const PatternSegment* {
      const auto it = std::ranges::find_if(marker.children, [&](const PatternSegment& child) {
        return to_lower_case(child.text) == name;
      });
      return it == marker.children.end() ? nullptr : &*it;
    };

    std::string subject;
    if (const PatternSegment* value = find_property("value")) {
      append_pattern(value->children, {}, subject);
    }
    const UPluralType type =
        marker.kind == PatternSegment::Kind::plural ? UPLURAL_TYPE_CARDINAL : UPLURAL_TYPE_ORDINAL;
    const PatternSegment* selected_case = find_property(
        marker.kind == PatternSegment::Kind::select ? to_lower_case(subject)
                                                    : get_plural_category(subject, language, type));
    selected_case = selected_case != nullptr ? selected_case : find_property("other");

    if (selected_case != nullptr) {
      append_pattern(selected_case->children, subject, text);
    } else {
      text += subject;
    }
  }
};

}  // namespace

std::string format_pattern(const Pattern& pattern, std::span<const Value> values,
                           const std::string& language) {
  if (pattern.size() == 1 && pattern[0].kind == PatternSegment::Kind::literal) {
    return pattern[0].text;
  }
  std::string text;
  PatternFormatter{values, language}.append_pattern(pattern, {}, text);
  return text;
}

}  // namespace hearsay::text
