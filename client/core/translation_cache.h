#pragma once

#include <string>

#include "client/core/profile.h"
#include "client/core/replica.h"

namespace hearsay::client {

// The translations that one server last sent for one language. They are saved in the profile, so
// that status text is translated before the next connection.
class TranslationCache {
 public:
  // Loads the translations that `profile` holds for `address` and `language`.
  TranslationCache(Profile& profile, std::string address, std::string language);

  // Saves the translations of the latest map entry, if `replica` has received one since the
  // previous call. Returns whether the cached translations changed. Throws on an I/O error.
  bool update(Replica& replica);

  [[nodiscard]] const TranslationTable& get_translations() const { return translations_; }

 private:
  Profile& profile_;
  std::string address_;
  std::string language_;
  TranslationTable translations_;
};

}  // namespace hearsay::client
