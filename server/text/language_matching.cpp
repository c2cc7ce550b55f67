#include "server/text/language_matching.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <unicode/localematcher.h>
#include <unicode/locid.h>

#include "shared/core/strings.h"

namespace hearsay::text {
namespace {

// The maximum number of cached tags, which clients supply. A full cache is cleared.
constexpr std::size_t max_cached_tags = 4096;

// Returns the locale for the language tag `tag`, or the root locale if `tag` is malformed.
icu::Locale parse_locale(const std::string& tag) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale = icu::Locale::forLanguageTag(tag, status);
  return U_SUCCESS(status) != 0 ? locale : icu::Locale::getRoot();
}

std::string_view get_primary_subtag(std::string_view tag) {
  return tag.substr(0, tag.find('-'));
}

// Matches requested tags against the languages of one world.
class LanguageMatcher {
 public:
  explicit LanguageMatcher(const Content& content) : supported_tags_{content.language} {
    for (const auto& [tag, translation] : content.translations) {
      supported_tags_.push_back(tag);
    }
    icu::LocaleMatcher::Builder builder;
    for (const std::string& tag : supported_tags_) {
      builder.addSupportedLocale(parse_locale(tag));
    }
    UErrorCode status = U_ZERO_ERROR;
    matcher_.emplace(builder.build(status));
    if (U_FAILURE(status) != 0) {
      matcher_.reset();
    }
  }

  [[nodiscard]] bool has_languages_of(const Content& content) const {
    return supported_tags_.front() == content.language &&
           std::ranges::equal(supported_tags_ | std::views::drop(1),
                              std::views::keys(content.translations));
  }

  // Returns the supported tag that best matches `requested_tag`, or an empty string if none
  // matches.
  const std::string& match_tag(std::string_view requested_tag) {
    if (const auto cache_it = cache_.find(requested_tag); cache_it != cache_.end()) {
      return cache_it->second;
    }
    if (cache_.size() >= max_cached_tags) {
      cache_.clear();
    }
    return cache_.emplace(requested_tag, compute_match(normalize_language_tag(requested_tag)))
        .first->second;
  }

 private:
  [[nodiscard]] std::string compute_match(const std::string& tag) const {
    std::string prefix = find_longest_prefix(tag);
    const icu::Locale locale = parse_locale(tag);
    if (prefix == tag || !matcher_ || *locale.getLanguage() == '\0') {
      return prefix;
    }

    UErrorCode status = U_ZERO_ERROR;
    const int index = matcher_->getBestMatchResult(locale, status).getSupportedIndex();
    if (U_FAILURE(status) != 0 || index < 0) {
      return prefix;
    }
    // ICU may prefer a different language over a different writing system, but a tag with the same
    // primary subtag has priority.
    const std::string& match = supported_tags_.at(index);
    return prefix.empty() || get_primary_subtag(match) == get_primary_subtag(tag) ? match : prefix;
  }

  // Returns the longest supported tag that results from removing trailing subtags from `tag`, or an
  // empty string.
  [[nodiscard]] std::string find_longest_prefix(std::string tag) const {
    while (!tag.empty() && std::ranges::count(supported_tags_, tag) == 0) {
      tag.resize(tag.contains('-') ? tag.rfind('-') : 0);
    }
    return tag;
  }

  // The world's language tags. The source language is first, so it has priority in a tie.
  std::vector<std::string> supported_tags_;
  std::optional<icu::LocaleMatcher> matcher_;
  std::map<std::string, std::string, std::less<>> cache_;
};

}  // namespace

const Translation* find_translation(const Content& content, std::string_view language) {
  if (language.empty() || content.translations.empty()) {
    return nullptr;
  }

  thread_local std::optional<LanguageMatcher> matcher;
  if (!matcher || !matcher->has_languages_of(content)) {
    matcher.emplace(content);
  }
  const auto it = content.translations.find(matcher->match_tag(language));
  return it == content.translations.end() ? nullptr : &it->second;
}

}  // namespace hearsay::text
