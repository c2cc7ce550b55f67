#pragma once

#include <cstdint>
#include <string_view>

#include "shared/core/reflection.h"

namespace hearsay {

// Returns a hash of `text` that is the same on every machine and in every release.
std::uint64_t compute_stable_hash(std::string_view text, std::uint64_t seed = 0);

// A SplitMix64 pseudorandom number generator. The standard distributions are not used, because they
// differ between libraries. Generate at most one number per statement, because the evaluation order
// of function arguments is unspecified.
struct Random {
  std::uint64_t state = 0;
  HEARSAY_NAMED_FIELDS((state, "state"))

  std::uint64_t generate_bits() {
    std::uint64_t bits = state += 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
    return bits ^ (bits >> 31);
  }

  // Returns a random integer in the range [0, `bound`).
  template <std::integral T>
  T generate_below(T bound) {
    return static_cast<T>(generate_bits() % static_cast<std::uint64_t>(bound));
  }
};

}  // namespace hearsay
