#include <algorithm>
#include <map>
#include <thread>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/playtest/test_case.h"
#include "server/playtest/test_report.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/files.h"

namespace hearsay::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t default_max_uncovered_entries = 10;

std::vector<fs::path> find_test_files(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return {path};
  }

  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator{fs::is_directory(path / "tests") ? path / "tests" : path}) {
    // Skip hidden files, because editors and other tools may create them with a test file
    // extension.
    if (playtest::is_test_file(entry) && !entry.is_directory() &&
        !entry.path().filename().string().starts_with('.')) {
      files.push_back(entry);
    }
  }
  if (files.empty()) {
    throw std::runtime_error{fmt::format("there are no tests in {}", path.string())};
  }
  std::ranges::sort(files);
  return files;
}

// Returns the test cases under `options.paths`. Each world is loaded only once.
std::vector<playtest::TestCase> collect_tests(const TestOptions& options) {
  std::map<fs::path, std::shared_ptr<const Content>> worlds{{"", nullptr}};
  std::vector<playtest::TestCase> tests;
  for (const std::string& path : options.paths) {
    for (const fs::path& file : find_test_files(path)) {
      const fs::path world_directory =
          options.world.empty()
              ? find_enclosing_world(file, "tests").value_or(WorldFileLocation{}).world_directory
              : resolve_world_directory(options.world);
      if (!worlds.contains(world_directory)) {
        worlds[world_directory] = playtest::load_world_quietly(
            content::WorldFiles::create_from_directory(world_directory), world_directory);
      }
      tests.push_back({file, world_directory, worlds[world_directory]});
    }
  }
  return tests;
}

std::vector<playtest::TestResult> run_all_tests(std::span<const playtest::TestCase> tests,
                                                const TestOptions& options) {
  std::vector<std::function<Bytes()>> jobs;
  for (const playtest::TestCase& test : tests) {
    jobs.emplace_back(
        [&] { return binary::encode(playtest::run_test(test, options.updates_transcripts)); });
  }

  std::vector<playtest::TestResult> results;
  for (const playtest::JobResult& job_result :
       playtest::run_in_subprocesses(jobs, options.resource_limits, options.job_count)) {
    results.push_back(job_result ? binary::decode<playtest::TestResult>(*job_result)
                                 : playtest::TestResult{job_result.error() + '\n'});
  }
  return results;
}

}  // namespace

int run_test_command(const TestOptions& options) {
  spdlog::set_level(spdlog::level::off);
  const std::vector<playtest::TestCase> tests = collect_tests(options);
  const std::vector<playtest::TestResult> results = run_all_tests(tests, options);

  std::size_t failure_count = 0;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const playtest::TestResult& result = results[index];
    fmt::print("{} {}\n{}{}", result.failure.empty() ? "pass" : "FAIL", tests[index].file.string(),
               result.failure,
               result.failure.contains(result.info_message) ? "" : result.info_message);
    failure_count += result.failure.empty() ? 0 : 1;
  }

  // The coverage report is printed only for a directory or with --coverage, because the coverage of
  // individual test files is not informative.
  if (options.lists_all_uncovered ||
      std::ranges::any_of(options.paths,
                          [](const std::string& path) { return fs::is_directory(path); })) {
    fmt::print("{}", playtest::format_coverage_report(tests, results,
                                                      options.lists_all_uncovered
                                                          ? std::numeric_limits<int>::max()
                                                          : default_max_uncovered_entries));
  }
  if (!options.junit_path.empty()) {
    write_file(options.junit_path, to_byte_view(playtest::format_junit_xml(tests, results)));
  }
  fmt::print("{} passed, {} failed\n", tests.size() - failure_count, failure_count);
  return failure_count == 0 ? 0 : 1;
}

}  // namespace hearsay::app
