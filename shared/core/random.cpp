#include "shared/core/random.h"

#include <xxhash.h>

namespace hearsay {

std::uint64_t compute_stable_hash(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace hearsay
