#include "shared/core/compression.h"

#include <memory>

#include <zstd.h>

namespace hearsay {

Bytes compress(ByteView bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx};
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  Bytes frame(ZSTD_compressBound(bytes.size()));
  frame.resize(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
  frame.shrink_to_fit();
  return frame;
}

std::optional<Bytes> decompress(ByteView frame, std::size_t max_bytes) {
  // ZSTD_CONTENTSIZE_UNKNOWN and ZSTD_CONTENTSIZE_ERROR exceed `max_bytes`, so the size check
  // rejects both.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_bytes) {
    return std::nullopt;
  }

  Bytes bytes(size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace hearsay
