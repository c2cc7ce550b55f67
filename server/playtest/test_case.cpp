#include "server/playtest/test_case.h"

#include <fmt/format.h>

#include "server/content/files/world_files.h"
#include "server/playtest/play_script.h"
#include "server/playtest/replay_report.h"
#include "server/playtest/test_plan.h"
#include "server/recording/transcript/transcript_diff.h"
#include "shared/core/clock.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

namespace fs = std::filesystem;

std::string get_lower_case_extension(const fs::path& file) {
  return to_lower_case(file.extension().string());
}

// Reads `file` and returns a `SourceFile` that refers to bytes owned by `files`. Throws if `file`
// cannot be read.
SourceFile read_source(content::WorldFiles& files, const fs::path& file) {
  Diagnostics diagnostics;
  if (auto source = files.read_text(file, diagnostics)) {
    return *std::move(source);
  }
  throw std::runtime_error{to_string(diagnostics.get_sorted().front())};
}

// Returns the path of the Yarn file with the same stem as `plan.file`. Searches the same directory
// first, and then `plan.world`.
fs::path find_plan_script(const TestCase& plan) {
  fs::path sibling_path = fs::path{plan.file}.replace_extension(".yarn");
  if (!fs::exists(sibling_path) && plan.world) {
    for (const auto& [name, bytes] : plan.world->sources) {
      if (fs::path{name}.filename() == sibling_path.filename()) {
        return plan.world_directory / name;
      }
    }
  }
  return sibling_path;
}

void record_coverage(const recording::Transcript& transcript, TestResult& result) {
  using Kind = recording::TranscriptLine::Kind;
  for (const recording::TranscriptLine& line : transcript) {
    if (line.kind == Kind::turn_in) {
      result.completed_quests.insert(line.subject);
    } else if (line.kind != Kind::option) {
      result.reached_lines.insert(line.line);
    }
  }
}

fs::path get_transcript_path(const TestCase& test) {
  return fs::path{test.file}.replace_extension(".transcript");
}

void compare_with_transcript_file(const TestCase& test, const recording::Transcript& transcript,
                                  const Content& content, bool updates_transcript,
                                  TestResult& result) {
  const fs::path file = get_transcript_path(test);
  content::WorldFiles files = content::WorldFiles::create_standalone({});
  const bool file_exists = fs::exists(file);
  const auto differences =
      recording::diff_transcripts({file_exists ? read_source(files, file).get_text() : "", file},
                                  transcript, content, test.world_directory);
  if (updates_transcript && (differences || !file_exists)) {
    write_file(file, to_byte_view(to_text(transcript)));
    result.info_message += fmt::format("{} was written.\n", file.string());
  } else if (differences) {
    result.failure = *differences + "If the change is intended, accept it with --update.\n";
  }
}

void run_script_test(const TestCase& test, bool updates_transcript, TestResult& result) {
  if (!test.world) {
    throw std::runtime_error{
        "a script needs a world; put it in a world's tests directory, or pass --world"};
  }

  content::WorldFiles files = content::WorldFiles::create_standalone({});
  const ScriptResult script_result = run_play_script(read_source(files, test.file), test.world);
  record_coverage(script_result.transcript, result);
  result.failure = script_result.failure;
  if (script_result.failure.empty() && fs::exists(get_transcript_path(test))) {
    compare_with_transcript_file(test, script_result.transcript, *test.world, updates_transcript,
                                 result);
  }
}

void run_recording_test(const TestCase& test, bool updates_transcript, TestResult& result) {
  LoadedRecording loaded_recording{test.file, test.world};
  const recording::ReplayResult replay_result =
      recording::replay_recording(loaded_recording.reader, *loaded_recording.content,
                                  loaded_recording.hooks, test.world_directory);
  record_coverage(replay_result.transcript, result);
  result.info_message = replay_result.is_truncated ? truncated_recording_message : "";

  const bool has_exact_mismatch = replay_result.is_exact && replay_result.mismatch;
  if (!has_exact_mismatch && (updates_transcript || fs::exists(get_transcript_path(test)))) {
    compare_with_transcript_file(test, replay_result.transcript, *loaded_recording.content,
                                 updates_transcript, result);
  } else if (replay_result.mismatch) {
    result.failure = format_replay_report(replay_result);
  }
}

}  // namespace

bool is_test_file(const fs::path& file) {
  const std::string extension = get_lower_case_extension(file);
  return extension == ".play" || extension == ".rec" || extension == ".testplan";
}

TestResult run_test(const TestCase& test, bool updates_transcript) {
  const Time start_time = read_clock();
  TestResult result;
  if (get_lower_case_extension(test.file) == ".testplan") {
    result.failure = run_test_plan(test.file, find_plan_script(test), result.reached_lines);
  } else if (get_lower_case_extension(test.file) == ".play") {
    run_script_test(test, updates_transcript, result);
  } else {
    run_recording_test(test, updates_transcript, result);
  }
  result.duration =
      std::chrono::duration_cast<std::chrono::milliseconds>(read_clock() - start_time);
  return result;
}

}  // namespace hearsay::playtest
