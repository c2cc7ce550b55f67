#include "server/recording/replay/replay.h"

#include <algorithm>

#include <fmt/format.h>

#include "server/recording/transcript/transcript_diff.h"

namespace hearsay::recording {
namespace {

std::string format_playback_time(const Playback& playback) {
  return fmt::format("tick {} ({:.2f} s in)", playback.get_world().now.count(),
                     std::chrono::duration<double>{playback.get_elapsed_ticks()}.count());
}

// Describes a digest mismatch in the current batch. Each record is hashed only once per
// `digest_period`, so this function may advance `playback` to find the differing record.
std::string describe_digest_mismatch(Playback& playback, DigestScope scope) {
  const World& world = playback.get_world();
  const auto output_difference =
      find_output_difference(world, playback.get_output(), playback.get_batch().digest);
  auto record_difference = find_record_difference(world, scope, playback.get_batch().digest);
  std::string description = fmt::format(
      "At {} there is a difference in {}.\n", format_playback_time(playback),
      output_difference.value_or(record_difference.value_or("the state or the output")));
  if (record_difference && !output_difference) {
    return description;
  }

  const Ticks end_tick = world.now + digest_period;
  for (Ticks start_tick = world.now;
       !record_difference && start_tick < end_tick && playback.advance(); start_tick = world.now) {
    record_difference = find_record_difference(world, get_digest_scope(start_tick, world),
                                               playback.get_batch().digest);
  }
  if (const auto& trailer = playback.get_trailer(); trailer && !record_difference) {
    record_difference = find_record_difference(world, DigestScope::all, trailer->digest);
  }
  return record_difference ? fmt::format("{}By {} there is one in {}.\n", description,
                                         format_playback_time(playback), *record_difference)
                           : description;
}

std::optional<std::string> verify_batch(Playback& playback, DigestScope scope,
                                        const std::filesystem::path& world_directory) {
  if (compute_digest(playback.get_world(), playback.get_output(), scope).combined_hash !=
      playback.get_batch().digest.combined_hash) {
    return describe_digest_mismatch(playback, scope);
  }
  if (playback.get_transcript() == playback.get_batch().transcript) {
    return std::nullopt;
  }

  const std::string recorded_text = to_text(playback.get_batch().transcript);
  return fmt::format("At {} there is a difference in the transcript.\n{}",
                     format_playback_time(playback),
                     diff_transcripts({recorded_text}, playback.get_transcript(),
                                      playback.get_content(), world_directory)
                         .value_or(""));
}

std::optional<std::string> verify_trailer(const Playback& playback) {
  const auto& trailer = playback.get_trailer();
  if (!trailer || compute_digest(playback.get_world(), {}, DigestScope::all).combined_hash ==
                      trailer->digest.combined_hash) {
    return std::nullopt;
  }
  return fmt::format("At the end there is a difference in {}.\n",
                     find_record_difference(playback.get_world(), DigestScope::all, trailer->digest)
                         .value_or("the state"));
}

}  // namespace

void RecordingSummary::add_batch(const Batch& batch) {
  duration += Ticks{std::ranges::count_if(
      batch.inputs, [](const Input& input) { return std::holds_alternative<Tick>(input); })};
  for (const Input& input : batch.inputs) {
    if (const auto* join = std::get_if<Join>(&input)) {
      first_join_ticks.try_emplace(join->character.name, duration);
    } else if (const auto* admin_note = std::get_if<AdminNote>(&input)) {
      admin_commands.push_back({.tick = duration, .note = admin_note->text});
    }
  }
  for (const TranscriptLine& line : batch.transcript) {
    if (line.kind == TranscriptLine::Kind::marker) {
      markers.push_back({duration, line.player, line.subject});
    }
  }
}

RecordingSummary summarize_recording(const std::filesystem::path& file) {
  Reader reader{file};
  RecordingSummary summary;
  while (const auto record =
             summary.duration <= max_recording_duration ? reader.read_record() : std::nullopt) {
    if (const auto* batch = std::get_if<Batch>(&*record)) {
      summary.add_batch(*batch);
    } else if (const auto* checkpoint = std::get_if<WorldState>(&*record)) {
      for (const auto& [account, player] : checkpoint->players) {
        summary.first_join_ticks.try_emplace(player.character.name);
      }
    }
  }
  return summary;
}

ReplayResult replay_recording(Reader& reader, const Content& content, const PlaybackHooks& hooks,
                              const std::filesystem::path& world_directory) {
  Playback playback{reader, content, hooks};
  ReplayResult result{.is_exact = playback.is_exact()};
  Transcript recorded_transcript;
  for (Ticks start_tick = playback.get_world().now; !result.mismatch && playback.advance();
       start_tick = playback.get_world().now) {
    result.summary.add_batch(playback.get_batch());
    std::ranges::copy(playback.get_transcript(), std::back_inserter(result.transcript));
    if (result.is_exact) {
      result.mismatch = verify_batch(playback, get_digest_scope(start_tick, playback.get_world()),
                                     world_directory);
    } else {
      std::ranges::copy(playback.get_batch().transcript, std::back_inserter(recorded_transcript));
    }
  }

  if (!result.mismatch) {
    result.is_truncated = !playback.get_trailer();
    result.mismatch = result.is_exact
                          ? verify_trailer(playback)
                          : diff_transcripts({to_text(recorded_transcript)}, result.transcript,
                                             playback.get_content(), world_directory);
  }
  return result;
}

}  // namespace hearsay::recording
