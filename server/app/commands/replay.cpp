#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/playtest/play_script.h"
#include "server/playtest/replay_report.h"
#include "server/playtest/script_writer.h"
#include "server/recording/replay/clip.h"
#include "server/recording/transcript/transcript_diff.h"
#include "server/runtime/replay_server/replay_server.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::app {
namespace {

namespace fs = std::filesystem;

Ticks convert_seconds_to_ticks(double seconds) {
  return std::chrono::round<Ticks>(std::chrono::duration<double>{seconds});
}

// Runs `job` in a subprocess under `resource_limits`, and returns its exit code. If the subprocess
// fails, throws an error that names `file`.
int run_with_limits(const std::string& file, playtest::ResourceLimits resource_limits,
                    const std::function<int()>& job) {
  const std::array<std::function<Bytes()>, 1> jobs{[&] { return binary::encode(job()); }};
  const playtest::JobResult result = playtest::run_in_subprocesses(jobs, resource_limits).front();
  if (!result) {
    throw std::runtime_error{result.error().starts_with(file) ? result.error()
                                                              : file + ": " + result.error()};
  }
  return binary::decode<int>(*result);
}

int verify_replay(const ReplayOptions& options, playtest::LoadedRecording& loaded_recording) {
  const recording::ReplayResult replay_result = recording::replay_recording(
      loaded_recording.reader, *loaded_recording.content, loaded_recording.hooks, options.world);
  if (options.prints_transcript) {
    fmt::print("{}\n", to_text(replay_result.transcript));
  }
  for (int number = 0; const auto& [tick, player, note] : replay_result.summary.markers) {
    fmt::print("Mark {}, at {:.1f} s, by {}: {}\n", ++number,
               std::chrono::duration<double>{tick}.count(), quote_string(player),
               quote_string(note));
  }
  for (const recording::RecordingMarker& operator_command : replay_result.summary.admin_commands) {
    fmt::print("At {:.1f} s, by an operator: {}\n",
               std::chrono::duration<double>{operator_command.tick}.count(),
               quote_string(operator_command.note));
  }
  fmt::print("{}", playtest::format_replay_report(replay_result));
  return replay_result.mismatch ? 1 : 0;
}

recording::TickRange compute_clip_range(const CutOptions& options) {
  if (options.mark_number == 0) {
    return {convert_seconds_to_ticks(options.start_seconds),
            convert_seconds_to_ticks(options.end_seconds)};
  }

  const std::vector<recording::RecordingMarker> marks =
      recording::summarize_recording(options.file).markers;
  if (options.mark_number > marks.size()) {
    throw std::runtime_error{fmt::format("there is no mark {}; the recording has {} marks",
                                         options.mark_number, marks.size())};
  }
  const Ticks timestamp = marks[options.mark_number - 1].tick;
  return {timestamp - convert_seconds_to_ticks(options.seconds_before),
          timestamp + std::max(convert_seconds_to_ticks(options.seconds_after), Ticks{1})};
}

// Writes `script` to `file`, and runs the script once to generate the matching .transcript file.
void save_script(const fs::path& file, const playtest::GeneratedScript& script,
                 const std::shared_ptr<const Content>& content) {
  write_file(file, to_byte_view(script.text));
  Diagnostics diagnostics;
  const playtest::ScriptResult script_result =
      playtest::run_play_script(SourceFile::open(file, script.text, diagnostics).value(), content);
  if (!script_result.failure.empty()) {
    fmt::print("The generated script fails; correct it manually:\n{}", script_result.failure);
    return;
  }

  write_file(fs::path{file}.replace_extension(".transcript"),
             to_byte_view(to_text(script_result.transcript)));
  if (const auto differences = recording::diff_transcripts({to_text(script.recorded_transcript)},
                                                           script_result.transcript, *content)) {
    fmt::print("The script's transcript differs from the recording's:\n{}", *differences);
  }
}

}  // namespace

int run_replay_command(const ReplayOptions& options) {
  const auto world = options.world.empty()
                         ? nullptr
                         : playtest::load_world_or_throw(resolve_world_directory(options.world));
  const playtest::ResourceLimits resource_limits{
      options.listen_address.empty() ? options.resource_limits.max_cpu_seconds : 0,
      options.resource_limits.max_megabytes};
  return run_with_limits(options.file, resource_limits, [&] {
    playtest::LoadedRecording loaded_recording{options.file, world};
    if (options.listen_address.empty()) {
      return verify_replay(options, loaded_recording);
    }

    runtime::run_replay_server({options.file, loaded_recording.content, loaded_recording.hooks,
                                convert_seconds_to_ticks(options.start_seconds)},
                               protocol::parse_address(options.listen_address).value());
    return 0;
  });
}

int run_cut_command(const CutOptions& options) {
  const std::string extension = to_lower_case(fs::path{options.output_path}.extension().string());
  if (extension != ".rec" && extension != ".play") {
    throw std::runtime_error{
        "name the new file NAME.rec for a recording, or NAME.play for a script"};
  }
  if (options.end_seconds <= options.start_seconds) {
    throw std::runtime_error{"--to must be later than --from"};
  }
  for (const fs::path& output_path :
       {fs::path{options.output_path},
        fs::path{options.output_path}.replace_extension(".transcript")}) {
    if (fs::exists(output_path)) {
      throw std::runtime_error{
          fmt::format("{} already exists; choose another name", output_path.string())};
    }
  }

  spdlog::set_level(spdlog::level::off);
  return run_with_limits(options.file, options.resource_limits, [&] {
    const recording::TickRange tick_range = compute_clip_range(options);
    playtest::LoadedRecording loaded_recording{options.file, nullptr};
    recording::Playback playback{loaded_recording.reader, *loaded_recording.content,
                                 loaded_recording.hooks};
    if (extension == ".rec") {
      write_file(options.output_path, extract_clip(playback, tick_range));
    } else {
      seek_to_range_start(playback, tick_range);
      const auto content = std::make_shared<const Content>(playback.get_content());
      save_script(options.output_path, playtest::write_script(playback, tick_range), content);
    }
    fmt::print("{} was written.\n", options.output_path);
    return 0;
  });
}

}  // namespace hearsay::app
