#pragma once

#include <stdexcept>

namespace hearsay {

// Thrown when an invariant is violated, which indicates a bug in Hearsay. No input should be able
// to cause this error.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

// Throws an InternalError that names `condition`, `file` and `line`.
[[noreturn]] void fail_check(const char* condition, const char* file, int line);

}  // namespace hearsay

// Throws an InternalError with the source location unless `condition` holds, in every build type.
#define HEARSAY_CHECK(condition) \
  ((condition) ? void() : ::hearsay::fail_check(#condition, __FILE__, __LINE__))
