#pragma once

#include <optional>
#include <string>

#include "server/model/content.h"
#include "server/model/output.h"
#include "server/model/world.h"

namespace hearsay::recording {

// A checksum of one batch's output and of a subset of the world's records.
struct Digest {
  // The hash that determines whether two digests match. The other fields only locate a difference.
  std::uint32_t combined_hash = 0;
  Bytes output_hashes;  // One byte per element of the output.
  Bytes record_hashes;  // One byte per hashed record.
  Bytes column_hashes;  // One byte per field, combined over the hashed records.
  HEARSAY_FIELDS(combined_hash, output_hashes, record_hashes, column_hashes)
};

// The interval at which each record is hashed.
inline constexpr Ticks digest_period{100};

// Selects which of the world's records a digest covers.
enum class DigestScope : std::uint8_t { none, current_tick, all };

// Returns the scope of the digest for a batch that began at `start_tick`.
inline DigestScope get_digest_scope(Ticks start_tick, const WorldState& world) {
  return start_tick == world.now ? DigestScope::none : DigestScope::current_tick;
}

// Hashes `out` and the records of `world` that `scope` selects.
Digest compute_digest(const WorldState& world, const Output& out, DigestScope scope);

// These functions describe the first difference from `recorded_digest`, such as `the motion of the
// NPC "pip"`, or return nullopt if they find none. They compare one-byte hashes, so they miss a
// difference with a probability of 1 in 256.
std::optional<std::string> find_output_difference(const WorldState& world, const Output& out,
                                                  const Digest& recorded_digest);
std::optional<std::string> find_record_difference(const WorldState& world, DigestScope scope,
                                                  const Digest& recorded_digest);

}  // namespace hearsay::recording
