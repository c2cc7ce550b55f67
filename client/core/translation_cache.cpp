#include "client/core/translation_cache.h"

#include <utility>

namespace hearsay::client {

TranslationCache::TranslationCache(Profile& profile, std::string address, std::string language)
    : profile_{profile},
      address_{std::move(address)},
      language_{std::move(language)},
      translations_{profile.load_translations(address_, language_)} {}

bool TranslationCache::update(Replica& replica) {
  const TranslationTable* received_translations = replica.pop_received_translations();
  if (received_translations == nullptr || *received_translations == translations_) {
    return false;
  }
  translations_ = *received_translations;
  profile_.save_translations(address_, language_, translations_);
  return true;
}

}  // namespace hearsay::client
