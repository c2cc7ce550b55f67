#include "server/playtest/plan_steps.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "server/script/yarn/scanner.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

using PlanScanner = script::yarn::Scanner;

// The keywords that take a colon and an argument.
constexpr auto plan_keywords = std::to_array<std::string_view>(
    {"line", "option", "select", "command", "set", "start", "node", "saliency", "environment"});

// Consumes a step's keyword and colon, and returns the keyword. Returns an empty string if there is
// none.
std::string_view read_plan_keyword(PlanScanner& scanner) {
  if (scanner.try_consume("---")) {
    return "---";
  }
  const std::string_view word = scanner.read_identifier();
  const bool has_colon = scanner.try_consume(":");
  return word == "stop" || (has_colon && std::ranges::count(plan_keywords, word) > 0) ? word : "";
}

bool is_at_plan_line_end(PlanScanner& scanner) {
  return scanner.is_at_end() || scanner.has_prefix("#");
}

std::string_view read_plan_word(PlanScanner& scanner) {
  scanner.has_prefix("");
  return scanner.consume_bytes(
      std::min(scanner.remaining.find_first_of(" \t#"), scanner.remaining.find("//")));
}

// Consumes and returns text enclosed in `delimiter`, including both delimiters. Throws if a
// delimiter is missing.
std::string_view read_delimited_text(PlanScanner& scanner, std::string_view delimiter) {
  const std::size_t end =
      scanner.has_prefix(delimiter) ? scanner.remaining.find(delimiter, 1) : std::string_view::npos;
  if (end == std::string_view::npos) {
    throw std::runtime_error{fmt::format("expected a text between two {} characters", delimiter)};
  }
  return scanner.consume_bytes(end + 1);
}

// Parses the tags and the `[disabled]` marker into `step`. A # directly before a word starts a tag,
// and any other # starts a comment.
void read_plan_attributes(PlanScanner& scanner, PlanStep& step) {
  while (true) {
    if (step.keyword == "option" && scanner.try_consume("[disabled]")) {
      step.is_disabled = true;
    } else if (scanner.has_prefix("#") && scanner.remaining.find_first_not_of(" \t#") == 1) {
      scanner.consume_bytes(1);
      step.tags.emplace_back(read_plan_word(scanner));
    } else {
      return;
    }
  }
}

// Parses `$name = value` into `step`. An unquoted value extends to the next step or comment.
void read_plan_assignment(PlanScanner& scanner, PlanStep& step) {
  step.argument = trim_whitespace(scanner.consume_bytes(scanner.remaining.find('=')));
  if (step.argument.empty() || !scanner.try_consume("=")) {
    throw std::runtime_error{"expected set: $name = value"};
  }
  if (scanner.has_prefix("\"") || scanner.has_prefix("`")) {
    const std::string_view quoted_text =
        read_delimited_text(scanner, scanner.remaining.substr(0, 1));
    step.value = quoted_text.substr(1, quoted_text.size() - 2);
    return;
  }

  const std::string_view initial_text = scanner.remaining;
  for (bool is_value = true; is_value;) {
    read_plan_word(scanner);
    PlanScanner lookahead = scanner;
    is_value = !is_at_plan_line_end(lookahead) && read_plan_keyword(lookahead).empty();
  }
  step.value = initial_text.substr(0, initial_text.size() - scanner.remaining.size());
}

PlanStep read_plan_step(PlanScanner& scanner) {
  const std::string_view initial_text = scanner.remaining;
  PlanStep step{.keyword = read_plan_keyword(scanner)};
  if (step.keyword.empty()) {
    throw std::runtime_error{
        fmt::format("{} is not a step; expected stop, --- or one of these with a colon: {}",
                    quote_string(initial_text), fmt::join(plan_keywords, ", "))};
  }

  if (step.keyword == "line" || step.keyword == "option") {
    step.argument = step.keyword == "line" && scanner.try_consume("*")
                        ? "*"
                        : read_delimited_text(scanner, "`");
    read_plan_attributes(scanner, step);
  } else if (step.keyword == "command") {
    step.argument = scanner.try_consume("*") ? "*" : read_delimited_text(scanner, "`");
  } else if (step.keyword == "set") {
    read_plan_assignment(scanner, step);
  } else if (step.keyword != "stop" && step.keyword != "---") {
    step.argument = read_plan_word(scanner);
    if (step.argument.empty()) {
      throw std::runtime_error{fmt::format("expected a value after {}:", step.keyword)};
    }
  }
  return step;
}

}  // namespace

std::vector<PlanStep> parse_plan_line(std::string_view line) {
  std::vector<PlanStep> steps;
  for (PlanScanner scanner{line}; !is_at_plan_line_end(scanner);) {
    steps.push_back(read_plan_step(scanner));
  }
  return steps;
}

}  // namespace hearsay::playtest
