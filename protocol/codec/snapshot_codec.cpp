// Encodes and decodes snapshot deltas, in the custom format that docs/protocol.md describes.
// Snapshot deltas are most of a server's traffic, and a FlatBuffers table's overhead would exceed
// their payload.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "protocol/codec/message_registry.h"
#include "protocol/codec/messages.h"
#include "shared/core/binary_serializer.h"

namespace hearsay::protocol {
namespace {

namespace snapshot_flags {
constexpr unsigned is_full_snapshot = 1;
constexpr unsigned has_removed_bodies = 2;
constexpr unsigned has_spawns = 4;
constexpr unsigned has_status_updates = 8;
}  // namespace snapshot_flags

// The flag bits of an encoded motion. The bits from `age_shift` upwards hold the motion's age in
// ticks.
namespace motion_flags {
constexpr unsigned is_moving = 1;
// Set if a speed follows. Otherwise the most recently encoded speed in this snapshot applies.
constexpr unsigned has_speed = 2;
constexpr unsigned has_position = 4;
constexpr unsigned is_talking = 8;
constexpr int age_shift = 4;
}  // namespace motion_flags

constexpr unsigned get_bit_if(bool condition, unsigned bit) {
  return condition ? bit : 0;
}

constexpr std::size_t max_motion_delta_bytes = 26;

std::uint32_t encode_tick(Ticks ticks) {
  return static_cast<std::uint32_t>(ticks.count());
}

// Writes `delta` at `out`, and returns the iterator past the last byte written. The caller
// preallocates the space, because a crowded map requires millions of calls per second.
Bytes::iterator write_motion_delta(Bytes::iterator out, const MotionDelta& delta, Ticks now,
                                   Millimetres& last_speed) {
  const auto& [start_tick, start_position, movement] = delta.motion;
  const bool has_new_speed =
      movement.speed_per_tick != 0 &&
      std::exchange(last_speed, movement.speed_per_tick) != movement.speed_per_tick;

  const auto write_number = [&](std::uint32_t number) { out = binary::encode_varint(out, number); };
  write_number(std::to_underlying(delta.body));
  write_number(get_bit_if(movement.speed_per_tick != 0, motion_flags::is_moving) |
               get_bit_if(has_new_speed, motion_flags::has_speed) |
               get_bit_if(!delta.is_continuation, motion_flags::has_position) |
               get_bit_if(movement.is_talking, motion_flags::is_talking) |
               (encode_tick(now - start_tick) << motion_flags::age_shift));
  *out++ = std::to_underlying(movement.heading);
  if (has_new_speed) {
    write_number(movement.speed_per_tick);
  }
  if (!delta.is_continuation) {
    write_number(start_position.x);
    write_number(start_position.y);
  }
  return out;
}

MotionDelta read_motion_delta(binary::Reader& reader, Ticks now, Millimetres& last_speed) {
  MotionDelta delta{reader.read<BodyId>()};
  auto& [start_tick, start_position, movement] = delta.motion;
  const unsigned flags = reader.read<std::uint16_t>();

  start_tick = now - Ticks{flags >> motion_flags::age_shift};
  movement.heading = Heading{reader.read_bytes(1).front()};
  movement.is_talking = (flags & motion_flags::is_talking) != 0;
  if ((flags & motion_flags::has_speed) != 0) {
    last_speed = reader.read<std::uint16_t>();
  }
  movement.speed_per_tick = (flags & motion_flags::is_moving) != 0 ? last_speed : 0;

  delta.is_continuation = (flags & motion_flags::has_position) == 0;
  if (!delta.is_continuation) {
    const auto x = static_cast<Millimetres>(reader.read<std::uint32_t>());
    start_position = {x, static_cast<Millimetres>(reader.read<std::uint32_t>())};
    require_valid(is_map_position(start_position));
  }
  return delta;
}

SnapshotDelta read_snapshot(binary::Reader reader) {
  SnapshotDelta snapshot{.now = Ticks{reader.read<std::uint32_t>()}};
  const unsigned flags = reader.read<std::uint8_t>();
  const auto read_optional_list = [&]<class List>(unsigned bit, List& list) {
    list = (flags & bit) != 0 ? reader.read<List>() : List{};
  };
  snapshot.is_full_snapshot = (flags & snapshot_flags::is_full_snapshot) != 0;
  read_optional_list(snapshot_flags::has_removed_bodies, snapshot.removed_bodies);
  read_optional_list(snapshot_flags::has_spawns, snapshot.spawns);
  read_optional_list(snapshot_flags::has_status_updates, snapshot.status_updates);
  for (Millimetres last_speed = 0; !reader.is_at_end();) {
    snapshot.motion_deltas.push_back(read_motion_delta(reader, snapshot.now, last_speed));
  }

  for (const BodySpawn& spawn : snapshot.spawns) {
    validate_value(spawn);
  }
  for (const BodyStatusUpdate& update : snapshot.status_updates) {
    validate_value(update.status);
  }
  return snapshot;
}

}  // namespace

Bytes encode_snapshot(const SnapshotDelta& snapshot) {
  Bytes out;
  out.reserve(64 + (max_motion_delta_bytes * snapshot.motion_deltas.size()));
  binary::write(out, encode_tick(snapshot.now));
  binary::write(
      out, get_bit_if(snapshot.is_full_snapshot, snapshot_flags::is_full_snapshot) |
               get_bit_if(!snapshot.removed_bodies.empty(), snapshot_flags::has_removed_bodies) |
               get_bit_if(!snapshot.spawns.empty(), snapshot_flags::has_spawns) |
               get_bit_if(!snapshot.status_updates.empty(), snapshot_flags::has_status_updates));

  const auto write_optional_list = [&](const auto& list) {
    if (!list.empty()) {
      binary::write(out, list);
    }
  };
  write_optional_list(snapshot.removed_bodies);
  write_optional_list(snapshot.spawns);
  write_optional_list(snapshot.status_updates);

  auto end = out.insert(out.end(), max_motion_delta_bytes * snapshot.motion_deltas.size(), 0);
  for (Millimetres last_speed = 0; const MotionDelta& delta : snapshot.motion_deltas) {
    end = write_motion_delta(end, delta, snapshot.now, last_speed);
  }
  out.erase(end, out.end());
  return out;
}

std::optional<SnapshotDelta> decode_snapshot(const Bytes& bytes) {
  try {
    return read_snapshot(binary::Reader{bytes});
  } catch (const binary::DecodeError&) {
    return std::nullopt;
  }
}

std::optional<SnapshotDelta> decode_snapshot_tick(const Bytes& bytes) {
  try {
    return SnapshotDelta{.now = Ticks{binary::Reader{bytes}.read<std::uint32_t>()}};
  } catch (const binary::DecodeError&) {
    return std::nullopt;
  }
}

}  // namespace hearsay::protocol
