#pragma once

// The codec metadata that reflection cannot derive: the wire.fbs table of each request and update,
// and the valid range of each decoded value.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

#include <wire_generated.h>

#include "protocol/codec/messages.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::protocol {

// The table of each alternative of `Intent`, in the same order.
using IntentTables =
    std::tuple<wire::Walk, wire::Press, wire::DialogueResponse, wire::EndConversation,
               wire::DismissBanner, wire::Jump, wire::MapLoaded, wire::CarriedObjectAction,
               wire::PanelAction, wire::OpenPanelRequest, wire::Attack, wire::SendChat,
               wire::Ignore, wire::AddRecordingMarker>;
static_assert(std::tuple_size_v<IntentTables> == std::variant_size_v<Intent>);

// The table of each alternative of `Update`, in the same order.
using UpdateTables = std::tuple<wire::MapEntry, wire::Correction, wire::Prompt, wire::DialogueView,
                                wire::Banner, wire::Cue, wire::ItemBalance, wire::RequestResult,
                                wire::Synced, wire::DisconnectNotice, wire::Panel, wire::EntityView,
                                wire::QuestView, wire::QuestMarkers, wire::PartyView,
                                wire::ChatLine, wire::Playhead, wire::Weather, wire::AccountCode>;
static_assert(std::tuple_size_v<UpdateTables> == std::variant_size_v<Update>);

// Throws a binary::DecodeError unless `condition` holds.
inline void require_valid(bool condition) {
  if (!condition) {
    throw binary::DecodeError{};
  }
}

inline bool is_valid_tick(Ticks tick) {
  return std::in_range<std::uint32_t>(tick.count());
}

// Returns whether `point` is inside a map of the maximum size.
inline bool is_map_position(Point point) {
  return std::min(point.x, point.y) >= 0 &&
         std::max(point.x, point.y) <= max_map_side_tiles * metre;
}

// Returns whether none of `names` exceeds `max_name_bytes`.
bool are_valid_names(const auto&... names) {
  return ((names.size() <= max_name_bytes) && ...);
}

// Each overload of `validate_value` throws a binary::DecodeError if its argument is out of range.
// The decoder validates every struct at any depth, after decoding the struct's fields. Invalid
// UTF-8, out-of-range enums and non-finite floats are rejected earlier.
void validate_value(const auto& /*unconstrained*/) {}

inline void validate_value(const Point& point) {
  require_valid(std::abs(std::int64_t{point.x}) <= max_offset &&
                std::abs(std::int64_t{point.y}) <= max_offset);
}

// Validation of requests.

inline void validate_value(const Walk& walk) {
  require_valid(is_valid_tick(walk.tick));
}

inline void validate_value(const Press& press) {
  require_valid(are_valid_names(press.target, press.verb, press.object));
}

inline void validate_value(const Jump& jump) {
  require_valid(is_valid_tick(jump.tick));
}

inline void validate_value(const CarriedObjectAction& action) {
  require_valid(are_valid_names(action.object));
}

inline void validate_value(const PanelAction& action) {
  require_valid(are_valid_names(action.verb, action.row_id));
}

inline void validate_value(const OpenPanelRequest& request) {
  require_valid(are_valid_names(request.kind, request.subject));
}

inline void validate_value(const SendChat& chat) {
  require_valid(are_valid_names(chat.recipient));
}

inline void validate_value(const Ignore& ignore) {
  require_valid(are_valid_names(ignore.player));
}

// Validation of updates.

inline void validate_value(const MotionSegment& motion) {
  require_valid(is_valid_tick(motion.start_tick) && is_map_position(motion.start_position));
}

// Normalizes `world_clock_offset` and `day_length` instead of rejecting `map_entry`, so that
// computing the time of day cannot overflow or divide by zero.
inline void validate_value(MapEntry& map_entry) {
  map_entry.world_clock_offset %= std::int64_t{1} << 60;
  map_entry.day_length = std::max(map_entry.day_length, Ticks{1});
}

inline void validate_value(const Prompt& prompt) {
  require_valid(!prompt.verbs.empty() && prompt.verbs.size() <= max_verbs);
}

inline void validate_value(const DialogueView& dialogue) {
  require_valid(dialogue.options.size() <= max_options);
}

inline void validate_value(const PartyMemberView& member) {
  require_valid(member.health >= 0 && member.max_health > 0);
}

inline void validate_value(const Playhead& playhead) {
  require_valid(is_valid_tick(playhead.now) && is_valid_tick(playhead.elapsed) &&
                is_valid_tick(playhead.duration));
}

// Validation of snapshot deltas. The format is not FlatBuffers, so strings and enums are checked
// here.

inline void validate_value(const BodySpawn& spawn) {
  require_valid(is_utf8(spawn.name) && is_utf8(spawn.member));
}

inline void validate_value(const BodyStatus& status) {
  const AnimationState animation = status.animation_state.value_or(AnimationState{});
  require_valid(animation.phase <= AnimationState::Phase::once);
  for (const Ticks tick : {status.jump_tick.value_or(Ticks{}), status.flash_end_tick,
                           status.attack_tick.value_or(Ticks{}), animation.start_tick}) {
    require_valid(std::in_range<std::int32_t>(tick.count() / 2));
  }
}

// Validation of download chunks.

inline void validate_value(const Chunk& chunk) {
  require_valid(chunk.file_size <= max_file_bytes && chunk.offset <= chunk.file_size);
  require_valid(chunk.bytes.size() == std::min(chunk_bytes, chunk.file_size - chunk.offset));
}

// Validation of the map file. The sizes that bound its memory use are checked earlier, in
// map_codec.cpp.

inline void validate_value(const Box& box) {
  require_valid(is_map_position(box.min_corner) && is_map_position(box.max_corner));
}

inline void validate_value(const Sprite& sprite) {
  require_valid(!sprite.frames.empty());
}

inline void validate_value(const Asset& asset) {
  require_valid(asset.size <= max_file_bytes);
}

inline void validate_value(const Animation& animation) {
  require_valid(animation.duration > Ticks{0} && !animation.stances.empty() &&
                animation.stances.size() <= max_text_bytes);
}

inline void validate_value(const ClientMap& map) {
  require_valid(map.tile_width > 0 && map.tile_height > 0);

  const TransitionSettings& transitions = map.theme.transitions;
  require_valid(std::min({transitions.turn_duration, transitions.blend_in_duration,
                          transitions.blend_out_duration, transitions.bob_interval}) > 0ms);

  const auto has_sprite = [&](Tile tile) { return tile.get_id() <= map.sprites.size(); };
  for (const Layer& layer : map.layers) {
    require_valid(std::ranges::all_of(layer.tiles, has_sprite));
    for (const Prop& prop : layer.props) {
      require_valid(has_sprite(prop.tile) && has_sprite(prop.open_tile));
    }
  }
  for (const MapEntity& map_entity : map.map_entities) {
    require_valid(is_map_position(map_entity.position));
  }
}

}  // namespace hearsay::protocol
