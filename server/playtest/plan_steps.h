#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hearsay::playtest {

// One step of a .testplan file. The string views point into the parsed line.
struct PlanStep {
  std::string_view keyword;  // The step type, such as "line" or "---".
  // The text after the keyword, including any backticks. For `set`, the variable name.
  std::string_view argument;
  std::string_view value;  // The value for `set`, without quotation marks.
  // The tags that a line or option must have, without the #.
  std::vector<std::string> tags;
  bool is_disabled = false;
};

// Returns the steps on one `line` of a plan. Throws std::runtime_error on a syntax error.
std::vector<PlanStep> parse_plan_line(std::string_view line);

}  // namespace hearsay::playtest
