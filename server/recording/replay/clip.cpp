#include "server/recording/replay/clip.h"

#include <fmt/format.h>

#include "server/recording/format/encoder.h"

namespace hearsay::recording {

void seek_to_range_start(Playback& playback, TickRange range) {
  if (!playback.is_exact()) {
    throw std::runtime_error{
        "cannot cut the recording: use the release and the content that it was recorded with"};
  }
  while (playback.get_elapsed_ticks() < range.from) {
    if (!playback.advance()) {
      throw std::runtime_error{
          fmt::format("the recording is only {} s long", playback.get_elapsed_ticks() / 1s)};
    }
  }
}

// Removing chat changes the digests, so the remaining inputs are simulated and recorded again.
Bytes extract_clip(Playback& playback, TickRange range) {
  seek_to_range_start(playback, range);
  World world = playback.get_world();
  const Content* content = &playback.get_content();
  RecordingEncoder encoder{*content, world, RecordingEncoder::ContentStorage::embedded};

  Bytes clip_bytes = encoder.drain_bytes();
  while (playback.get_elapsed_ticks() < range.to && playback.advance()) {
    if (content != &playback.get_content()) {
      content = &playback.get_content();
      encoder.update_content(*content);
    }

    std::vector<Input> inputs = playback.get_batch().inputs;
    std::erase_if(inputs, [](const Input& input) {
      const auto* player_intent = std::get_if<PlayerIntent>(&input);
      return player_intent != nullptr && std::holds_alternative<SendChat>(player_intent->intent);
    });
    if (!inputs.empty()) {
      Output out;
      sim::step(world, *content, inputs, out);
      encoder.record_batch(std::move(inputs), world, out);
    }
    if (world.now % 1min == Ticks{}) {
      append_bytes(clip_bytes, encoder.drain_bytes());
    }
  }

  encoder.finish(world);
  append_bytes(clip_bytes, encoder.drain_bytes());
  return clip_bytes;
}

}  // namespace hearsay::recording
