#include "server/recording/transcript/transcript_diff.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <dtl/dtl.hpp>
#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay::recording {
namespace {

// The maximum number of diff lines printed. Further lines are only counted.
constexpr std::size_t max_diff_lines = 60;

std::vector<const TranscriptLine*> sort_lines_by_player(const Transcript& transcript) {
  std::vector<const TranscriptLine*> lines;
  for (const TranscriptLine& line : transcript) {
    if (!line.text.empty()) {
      lines.push_back(&line);
    }
  }
  std::ranges::sort(lines, {}, [](const TranscriptLine* line) {
    return std::pair{std::string_view{line->player}, line};
  });
  return lines;
}

std::string format_transcript_line(const TranscriptLine* line) {
  return line->player + ": " + line->text;
}

// Maps a transcript line to the location in the world's files that produced it.
class SourceLocator {
 public:
  explicit SourceLocator(const Content& content) : content_{content} {
    content.program.for_each_line([&](const script::Line& /*line*/, LineId id,
                                      const SourceLocation& location) { lines_[id] = location; });
  }

  [[nodiscard]] std::optional<SourceLocation> find_location(const TranscriptLine& line) const {
    if (const auto it = lines_.find(line.line); it != lines_.end()) {
      return it->second;
    }
    if (content_.quests.contains(line.subject)) {
      return content_.quests.at(line.subject).source_location;
    }
    if (content_.shops.contains(line.subject) &&
        !content_.shops.at(line.subject).items_for_sale.empty()) {
      return content_.shops.at(line.subject).items_for_sale.front().source_location;
    }
    if (content_.trades.contains(line.subject) &&
        !content_.trades.at(line.subject).offers.empty()) {
      return content_.trades.at(line.subject).offers.front().source_location;
    }
    return std::nullopt;
  }

 private:
  const Content& content_;
  std::map<LineId, SourceLocation> lines_;
};

// A run of removed lines and the added lines that replace them.
struct Hunk {
  // The index of the hunk's first line in the expected transcript.
  std::size_t expected_index = 0;
  std::size_t actual_index = 0;
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

std::vector<Hunk> compute_hunks(const std::vector<std::string>& expected,
                                const std::vector<std::string>& actual) {
  dtl::Diff<std::string> diff{expected, actual};
  diff.compose();

  std::vector<Hunk> hunks;
  Hunk current_hunk;
  const auto finish_hunk = [&] {
    const Hunk next_hunk{current_hunk.expected_index + current_hunk.removed.size() + 1,
                         current_hunk.actual_index + current_hunk.added.size() + 1};
    if (Hunk finished_hunk = std::exchange(current_hunk, next_hunk);
        !finished_hunk.removed.empty() || !finished_hunk.added.empty()) {
      hunks.push_back(std::move(finished_hunk));
    }
  };
  for (const auto& [line, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON) {
      finish_hunk();
    } else {
      (edit.type == dtl::SES_ADD ? current_hunk.added : current_hunk.removed).push_back(line);
    }
  }
  finish_hunk();
  return hunks;
}

// Returns the source location of the first added line in `hunk` that has a location. Falls back to
// the nearest preceding line in the same conversation.
std::optional<SourceLocation> find_hunk_location(const Hunk& hunk,
                                                 std::span<const TranscriptLine* const> actual,
                                                 const SourceLocator& source_locator) {
  for (const TranscriptLine* line : actual.subspan(hunk.actual_index, hunk.added.size())) {
    if (auto location = source_locator.find_location(*line)) {
      return location;
    }
  }

  const std::string& changed_line = hunk.added.empty() ? hunk.removed.front() : hunk.added.front();
  for (const TranscriptLine* line : actual.first(hunk.actual_index) | std::views::reverse) {
    const bool starts_conversation =
        line->kind == TranscriptLine::Kind::player_action && line->text.starts_with("presses");
    if (starts_conversation || !changed_line.starts_with(line->player + ": ")) {
      break;
    }
    if (auto location = source_locator.find_location(*line)) {
      return location;
    }
  }
  return std::nullopt;
}

std::string truncate_diff(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines | std::views::take(max_diff_lines)) {
    text += line + '\n';
  }
  return lines.size() > max_diff_lines
             ? fmt::format("{}and {} more lines\n", text, lines.size() - max_diff_lines)
             : text;
}

}  // namespace

std::string to_text(const Transcript& transcript) {
  std::string text;
  const TranscriptLine* previous_line = nullptr;
  for (const TranscriptLine* line : sort_lines_by_player(transcript)) {
    text += previous_line != nullptr && previous_line->player != line->player ? "\n" : "";
    text += format_transcript_line(previous_line = line) + '\n';
  }
  return text;
}

std::optional<std::string> diff_transcripts(const ExpectedTranscript& expected,
                                            const Transcript& actual, const Content& content,
                                            const std::filesystem::path& world_directory) {
  const std::vector<std::string_view> expected_rows = split_string(expected.text, "\r\n");
  const std::vector<std::string> expected_lines(expected_rows.begin(), expected_rows.end());
  const std::vector<const TranscriptLine*> lines = sort_lines_by_player(actual);
  std::vector<std::string> actual_lines;
  std::ranges::transform(lines, std::back_inserter(actual_lines), format_transcript_line);
  if (expected_lines == actual_lines) {
    return std::nullopt;
  }

  const SourceLocator source_locator{content};
  std::vector<std::string> diff;
  for (const Hunk& hunk : compute_hunks(expected_lines, actual_lines)) {
    std::string heading = "@@";
    const bool is_within_limit = diff.size() < max_diff_lines;
    if (const auto location =
            is_within_limit ? find_hunk_location(hunk, lines, source_locator) : std::nullopt) {
      heading += fmt::format(" {}:{}", (world_directory / location->file).string(), location->line);
    }
    if (is_within_limit && !expected.file.empty()) {
      const auto* hunk_start = hunk.expected_index < expected_rows.size()
                                   ? expected_rows[hunk.expected_index].begin()
                                   : expected.text.end();
      heading += fmt::format(" ({}:{})", expected.file,
                             1 + std::count(expected.text.begin(), hunk_start, '\n'));
    }

    diff.push_back(heading);
    for (const auto& [sign, hunk_lines] : {std::pair{"- ", &hunk.removed}, {"+ ", &hunk.added}}) {
      for (const std::string& line : *hunk_lines) {
        diff.push_back(sign + quote_if_unprintable(line));
      }
    }
  }
  return truncate_diff(diff);
}

}  // namespace hearsay::recording
