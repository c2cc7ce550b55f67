#include "server/recording/format/encoder.h"

#include "server/sim/scripting/extension.h"
#include "server/sim/step.h"

namespace hearsay::recording {
namespace {

std::vector<PositionSample> collect_position_samples(const WorldState& world,
                                                     std::span<const Input> inputs,
                                                     const Output& out) {
  std::vector<PositionSample> samples;
  const auto add_sample = [&](AccountId account, bool has_entered_map) {
    if (const auto player = world.players.find(account); player != world.players.end()) {
      const Body& body = world.bodies[player->second.body];
      const MapName& map = world.map_names[body.map];
      samples.push_back({account, body.position + map.origin, has_entered_map ? map.name : ""});
    }
  };

  for (const PlayerEvent& player_event : out.player_events) {
    if (std::holds_alternative<MapEntered>(player_event.event)) {
      add_sample(player_event.recipient, true);
    }
  }
  for (const Input& input : inputs) {
    if (const auto* player_intent = std::get_if<PlayerIntent>(&input);
        player_intent != nullptr && std::holds_alternative<Walk>(player_intent->intent)) {
      add_sample(player_intent->account, false);
    }
  }
  return samples;
}

}  // namespace

RecordingEncoder::RecordingEncoder(const Content& content, const WorldState& world,
                                   ContentStorage content_storage)
    : content_{&content},
      transcriber_{world},
      now_{world.now},
      encoded_frames_(magic.begin(), magic.end()) {
  // The header has its own frame, so that any release can identify the program that wrote the file.
  const Header header{format_version, sim::rules_version, content.hash, HEARSAY_VERSION,
                      sim::get_extension().get_identity()};
  append_bytes(encoded_frames_, encode_frame(binary::encode(Record{header})));
  if (content_storage == ContentStorage::embedded) {
    append_bytes(encoded_frames_, encode_frame(binary::encode(Record{content.sources})));
  }
  binary::write(buffered_records_, Record{world});
}

void RecordingEncoder::record_batch(std::vector<Input> inputs, const WorldState& world,
                                    const Output& out) {
  Batch batch{
      .digest = compute_digest(world, out, get_digest_scope(std::exchange(now_, world.now), world)),
      .transcript = transcriber_.transcribe_batch(*content_, world, inputs, out),
      .position_samples = collect_position_samples(world, inputs, out)};
  batch.inputs = std::move(inputs);
  binary::write(buffered_records_, Record{std::move(batch)});
}

void RecordingEncoder::update_content(const Content& content) {
  ContentDelta delta;
  for (const auto& [name, bytes] : content.sources) {
    if (const auto previous_source = content_->sources.find(name);
        previous_source == content_->sources.end() || previous_source->second != bytes) {
      delta.changed_files[name] = bytes;
    }
  }
  for (const auto& [name, bytes] : content_->sources) {
    if (!content.sources.contains(name)) {
      delta.removed_files.push_back(name);
    }
  }

  binary::write(buffered_records_, Record{std::move(delta)});
  content_ = &content;
}

void RecordingEncoder::finish(const WorldState& world) {
  binary::write(buffered_records_, Record{Trailer{compute_digest(world, {}, DigestScope::all)}});
}

Bytes RecordingEncoder::drain_bytes() {
  append_bytes(encoded_frames_, encode_frame(buffered_records_));
  buffered_records_.clear();
  return std::exchange(encoded_frames_, {});
}

}  // namespace hearsay::recording
