#include "server/recording/replay/playback.h"

#include <stdexcept>

#include <fmt/core.h>

#include "server/recording/format/validation.h"
#include "server/sim/scripting/extension.h"

namespace hearsay::recording {
namespace {

// Runs `simulate` and reports a logic error as corruption of the file of `reader`. The simulation's
// checked lookups throw on an invalid name or state, and are the only validation of many checkpoint
// fields, such as the shop name of an open panel.
void run_with_error_context(const Reader& reader, const std::function<void()>& simulate) {
  const auto report_failure = [&](const std::exception& cause) {
    reader.fail(fmt::format("is damaged, or triggered a bug in Hearsay: {}", cause.what()));
  };
  try {
    simulate();
  } catch (const std::logic_error& cause) {
    report_failure(cause);
  } catch (const std::bad_optional_access& cause) {
    report_failure(cause);
  }
}

}  // namespace

Playback::Playback(Reader& reader, const Content& content, PlaybackHooks hooks)
    : reader_{reader}, content_{&content}, hooks_{std::move(hooks)} {
  auto record = reader.read_record();
  auto* checkpoint = record ? std::get_if<WorldState>(&*record) : nullptr;
  if (checkpoint == nullptr || !is_valid_checkpoint(*checkpoint)) {
    reader.fail("is damaged: its checkpoint is missing or failed validation");
  }
  run_with_error_context(reader, [&] { restore_checkpoint(std::move(*checkpoint)); });
}

void Playback::restore_checkpoint(WorldState checkpoint) {
  const Content& content = *content_;
  start_tick_ = checkpoint.now;

  if (const Header& header = reader_.get_header();
      header.rules_version != sim::rules_version ||
      header.game != sim::get_extension().get_identity() || header.content_hash != content.hash) {
    adaptive_replayer_.emplace(world_, std::move(checkpoint), content, hooks_.step);
    return;
  }

  auto world = has_only_known_entities(content, checkpoint)
                   ? sim::restore_world(content, std::move(checkpoint))
                   : std::nullopt;
  if (!world) {
    reader_.fail("is damaged: its checkpoint is inconsistent with its world's content");
  }
  world_ = *std::move(world);
  transcriber_ = Transcriber{world_};
}

bool Playback::advance() {
  auto record = trailer_ ? std::nullopt : reader_.read_record();
  const bool has_content_delta = record && std::holds_alternative<ContentDelta>(*record);
  ContentDelta delta;
  if (has_content_delta) {
    delta = std::get<ContentDelta>(*std::exchange(record, reader_.read_record()));
  }
  if (!record) {
    return false;
  }
  if (auto* trailer = std::get_if<Trailer>(&*record)) {
    trailer_ = std::move(*trailer);
    return false;
  }

  auto* batch = std::get_if<Batch>(&*record);
  const bool starts_with_reload = batch != nullptr && !batch->inputs.empty() &&
                                  std::holds_alternative<Reload>(batch->inputs.front());
  if (batch == nullptr || (has_content_delta && !starts_with_reload)) {
    reader_.fail("is damaged: its records are out of order");
  }
  if (!is_valid_batch(*batch)) {
    reader_.fail(
        fmt::format("is damaged: the batch at tick {} failed validation", world_.now.count()));
  }
  if (get_elapsed_ticks() > max_recording_duration) {
    reader_.fail(fmt::format("is damaged: its duration exceeds the maximum of {} h",
                             max_recording_duration / 1h));
  }

  if (has_content_delta && hooks_.load_content) {
    apply_content_delta(std::move(delta));
  }
  run_with_error_context(reader_, [&] { play_batch(std::move(*batch)); });
  return true;
}

void Playback::apply_content_delta(ContentDelta delta) {
  Sources files = content_->sources;
  for (const std::string& name : delta.removed_files) {
    files.erase(name);
  }
  delta.changed_files.merge(files);

  previous_content_ =
      std::exchange(reloaded_content_, hooks_.load_content(std::move(delta.changed_files)));
  content_ = reloaded_content_.get();
}

void Playback::play_batch(Batch batch) {
  batch_ = std::move(batch);
  if (adaptive_replayer_) {
    transcript_ = adaptive_replayer_->play_batch(*content_, batch_, out_);
    return;
  }

  std::apply([](auto&... list) { (list.clear(), ...); }, Output::fields(out_));
  hooks_.step(world_, *content_, batch_.inputs, out_);
  transcript_ = transcriber_.transcribe_batch(*content_, world_, batch_.inputs, out_);
}

}  // namespace hearsay::recording
