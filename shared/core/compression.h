#pragma once

#include <optional>

#include "shared/core/bytes.h"

namespace hearsay {

// Compresses `bytes` into one Zstandard frame that has a checksum.
Bytes compress(ByteView bytes);

// Decompresses `frame`. Returns nullopt if `frame` is corrupt, or if its decompressed size is
// undeclared or exceeds `max_bytes`.
std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes);

}  // namespace hearsay
