#include "server/playtest/play_script.h"

#include <algorithm>
#include <charconv>
#include <deque>

#include <fmt/format.h>

#include "server/playtest/scenario_runner.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

struct ScriptLine {
  std::string player;
  std::string_view command;
};

// Returns whether `line` starts with a world command, whose arguments may contain a colon.
bool is_world_command(std::string_view line) {
  const std::string lower_case_line = to_lower_case(line);
  return std::ranges::any_of(
      std::array{"wait ", "skip ", "expect ", "<<"},
      [&](const char* prefix) { return lower_case_line.starts_with(prefix); });
}

ScriptLine parse_script_line(std::string_view line) {
  if (const std::size_t name_end = line.find("\":");
      line.starts_with('"') && name_end != std::string_view::npos && name_end > 0) {
    return {std::string{line.substr(1, name_end - 1)}, trim_whitespace(line.substr(name_end + 2))};
  }
  const std::size_t colon_index = line.find(':');
  if (colon_index == std::string_view::npos || is_world_command(line)) {
    return {"", line};
  }
  return {std::string{trim_whitespace(line.substr(0, colon_index))},
          trim_whitespace(line.substr(colon_index + 1))};
}

// Returns the text of `command` after `prefix`, or nullopt if `command` does not start with
// `prefix` as whole words. The match is case-insensitive.
std::optional<std::string_view> strip_keyword_prefix(std::string_view prefix,
                                                     std::string_view command) {
  const bool has_prefix =
      to_lower_case(std::string{command} + ' ').starts_with(std::string{prefix} + ' ');
  return has_prefix ? std::optional{trim_whitespace(command.substr(prefix.size()))} : std::nullopt;
}

class ScriptRunner {
 public:
  explicit ScriptRunner(const SourceFile& script)
      : script_{script}, current_line_{script.get_text()} {
    for (const std::string_view line : split_string(script.get_text(), "\r\n")) {
      if (!line.starts_with('#')) {
        lines_.push_back(line);
      }
    }
  }

  ScriptResult run(std::shared_ptr<const Content> content) && {
    play::Result result = parse_header();
    if (!result) {
      return {format_failure(result.error())};
    }

    ScenarioRunner scenario_runner{std::move(content), seed_, initial_state_};
    while (result && !lines_.empty()) {
      result = run_line(scenario_runner);
    }
    return {result ? "" : format_failure(result.error()), scenario_runner.get_transcript()};
  }

 private:
  std::string_view pop_line() {
    current_line_ = lines_.front();
    lines_.pop_front();
    return current_line_;
  }

  play::Result parse_header() {
    if (const auto seed =
            lines_.empty() ? std::nullopt : strip_keyword_prefix("seed", lines_.front())) {
      pop_line();
      const auto [parse_end, error] = std::from_chars(seed->begin(), seed->end(), seed_);
      if (error != std::errc{} || parse_end != seed->end()) {
        return play::make_failure("the seed must be a non-negative integer");
      }
    }

    std::string encoded_state;
    while (const auto chunk =
               lines_.empty() ? std::nullopt : strip_keyword_prefix("saved", lines_.front())) {
      pop_line();
      encoded_state += *chunk;
    }
    initial_state_ = encoded_state.empty() ? std::nullopt : parse_initial_state(encoded_state);
    if (!encoded_state.empty() && !initial_state_) {
      return play::make_failure(
          "the saved lines are corrupt; regenerate the script with hearsay cut");
    }
    return lines_.empty() ? play::make_failure("the script has no commands") : play::Result{};
  }

  play::Result run_line(ScenarioRunner& scenario_runner) {
    const ScriptLine line = parse_script_line(pop_line());
    if (strip_keyword_prefix("expect refused", line.command)) {
      return play::make_failure("the line before this was not refused");
    }

    play::Result result = scenario_runner.run_line(line.player, line.command);
    if (const auto warnings = scenario_runner.take_warnings(); !warnings.empty()) {
      return play::make_failure(warnings.front());
    }

    const auto expected_reason =
        lines_.empty()
            ? std::nullopt
            : strip_keyword_prefix("expect refused", parse_script_line(lines_.front()).command);
    if (result || !expected_reason || strip_keyword_prefix("expect", line.command)) {
      return result;
    }
    pop_line();
    const std::vector<std::string_view> reason_fragments = split_string(*expected_reason, "\"");
    return reason_fragments.empty() || result.error().contains(reason_fragments.front())
               ? play::Result{}
               : play::make_failure("the reason was " + quote_string(result.error()));
  }

  [[nodiscard]] std::string format_failure(const std::string& message) const {
    const SourceLocation position = script_.get_location(current_line_);
    return to_string(Diagnostic{Diagnostic::Severity::error, position, message}) + '\n' +
           script_.format_excerpt(position);
  }

  const SourceFile& script_;
  std::deque<std::string_view> lines_;
  std::string_view current_line_;
  std::uint64_t seed_ = 0;
  std::optional<InitialState> initial_state_;
};

}  // namespace

ScriptResult run_play_script(const SourceFile& script, std::shared_ptr<const Content> content) {
  return ScriptRunner{script}.run(std::move(content));
}

std::string format_script_line(std::string_view player, std::string_view command) {
  if (player.empty()) {
    return fmt::format("{}\n", command);
  }

  const std::string unquoted_line = fmt::format("{}: {}", player, command);
  const bool is_unambiguous = !player.starts_with('#') && !player.starts_with('"') &&
                              !strip_keyword_prefix("seed", unquoted_line) &&
                              !strip_keyword_prefix("saved", unquoted_line) &&
                              parse_script_line(unquoted_line).player == player;
  return is_unambiguous ? unquoted_line + '\n' : fmt::format("\"{}\": {}\n", player, command);
}

}  // namespace hearsay::playtest
