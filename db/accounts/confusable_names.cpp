#include "db/accounts/confusable_names.h"

#include <stdexcept>

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uspoof.h>

#include "shared/core/strings.h"

namespace hearsay::db {

NameSkeletons compute_name_skeletons(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUSpoofCheckerPointer checker{uspoof_open(&status)};
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status) != 0) {
    throw std::runtime_error{fmt::format("cannot initialize ICU: {}", u_errorName(status))};
  }

  // Folding also removes invisible characters, and maps every kind of space to U+0020.
  const auto fold_case = [&](const icu::UnicodeString& text) {
    return normalizer->normalize(text, status);
  };
  const auto compute_skeleton = [&](const icu::UnicodeString& text) {
    icu::UnicodeString result;
    return uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, text, result, &status);
  };
  const auto collapse_spaces = [](const icu::UnicodeString& text) {
    std::string utf8;
    return fmt::to_string(fmt::join(split_string(text.toUTF8String(utf8), " "), " "));
  };

  const auto text = icu::UnicodeString::fromUTF8(name);
  return {collapse_spaces(fold_case(compute_skeleton(text))),
          collapse_spaces(compute_skeleton(fold_case(text)))};
}

}  // namespace hearsay::db
