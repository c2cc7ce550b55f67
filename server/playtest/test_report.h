#pragma once

#include <span>
#include <string>

#include "server/playtest/test_case.h"

namespace hearsay::playtest {

// In both functions, `results[i]` is the result of `tests[i]`.

std::string format_junit_xml(std::span<const TestCase> tests, std::span<const TestResult> results);

// Returns a test coverage report for each world. Lists at most `max_listed_entries` unreached
// lines, options and quests per world, and counts the remainder.
std::string format_coverage_report(std::span<const TestCase> tests,
                                   std::span<const TestResult> results,
                                   std::size_t max_listed_entries);

}  // namespace hearsay::playtest
