#pragma once

#include <cstdlib>
#include <utility>

#include "shared/core/strings.h"

namespace hearsay::test {

// Returns the first and last seed from the HEARSAY_SEEDS environment variable, such as "1-10000".
// The default is "1-300".
inline std::pair<int, int> get_seed_range() {
  const char* setting = std::getenv("HEARSAY_SEEDS");
  const std::vector<std::string_view> bounds =
      split_string(setting != nullptr ? setting : "1-300", "-");
  return {static_cast<int>(parse_number(bounds.at(0)).value()),
          static_cast<int>(parse_number(bounds.back()).value())};
}

}  // namespace hearsay::test
