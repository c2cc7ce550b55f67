#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "server/model/content.h"

namespace hearsay::playtest {

// One file that `hearsay test` runs: a .play script, a recording or a Yarn test plan.
struct TestCase {
  std::filesystem::path file;
  std::filesystem::path world_directory;  // Empty if the test has no world.
  std::shared_ptr<const Content> world;
};

struct TestResult {
  std::string failure;  // The error message. Empty if the test passed.
  std::string info_message;
  std::chrono::milliseconds duration{};

  // The test's coverage: the lines displayed, the options chosen and the quests turned in.
  std::set<LineId> reached_lines;
  std::set<std::string> completed_quests;
  HEARSAY_FIELDS(failure, info_message, duration, reached_lines, completed_quests)
};

// Returns whether `file` has the extension .play, .rec or .testplan.
bool is_test_file(const std::filesystem::path& file);

// Runs `test`, and returns its result. If `updates_transcript` is true, a transcript mismatch
// overwrites the transcript file instead of failing the test.
TestResult run_test(const TestCase& test, bool updates_transcript);

}  // namespace hearsay::playtest
