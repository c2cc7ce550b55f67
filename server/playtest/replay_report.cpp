#include "server/playtest/replay_report.h"

#include <fmt/format.h>

#include "server/playtest/world_loading.h"

namespace hearsay::playtest {
namespace {

std::shared_ptr<const Content> load_recorded_content(recording::Sources files) {
  return load_world_quietly(content::WorldFiles::create_from_memory(std::move(files)), "");
}

}  // namespace

LoadedRecording::LoadedRecording(const std::filesystem::path& file,
                                 std::shared_ptr<const Content> world)
    : reader{file},
      content{world ? std::move(world) : load_recorded_content(reader.load_sources())} {
  if (content->hash == reader.get_header().content_hash) {
    hooks.load_content = load_recorded_content;
  }
}

std::string format_replay_report(const recording::ReplayResult& replay) {
  const std::string duration_text =
      fmt::format("{} ticks ({:.1f} s)", replay.summary.duration.count(),
                  std::chrono::duration<double>{replay.summary.duration}.count());
  std::string report =
      replay.is_exact ? ""
                      : "The rules or the content have changed, so transcripts are compared.\n";
  if (replay.mismatch) {
    report += "Mismatch:\n" + *replay.mismatch;
  } else {
    report += fmt::format("{} for {}.\n",
                          replay.is_exact ? "It matches exactly" : "The transcripts match",
                          duration_text);
  }
  return report + (replay.is_truncated ? truncated_recording_message : "");
}

}  // namespace hearsay::playtest
