#include "shared/core/check.h"

#include <fmt/core.h>

namespace hearsay {

void fail_check(const char* condition, const char* file, int line) {
  throw InternalError{fmt::format("{}:{}: check failed: {}", file, line, condition)};
}

}  // namespace hearsay
