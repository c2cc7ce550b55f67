#include "server/playtest/test_report.h"

#include <map>
#include <ranges>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

// Returns `text` with unprintable lines quoted. XML cannot represent most control characters, and a
// file name can contain any bytes.
std::string sanitize_for_xml(std::string_view text) {
  std::string sanitized_text;
  for (const auto& range : std::views::split(text, '\n')) {
    const std::string_view line{range.begin(), range.end()};
    sanitized_text += quote_if_unprintable(line);
    sanitized_text += '\n';
  }
  return std::string{trim_whitespace(sanitized_text)};
}

struct CoverageCount {
  void add(bool is_reached) {
    ++total_count;
    reached_count += is_reached ? 1 : 0;
  }

  int reached_count = 0;
  int total_count = 0;
};

std::string format_world_coverage(const TestCase& world_test, const TestResult& coverage,
                                  std::size_t max_listed_entries) {
  const Content& content = *world_test.world;
  std::map<std::string_view, CoverageCount> counts;
  std::multimap<std::pair<std::string, int>, std::string> unreached_entries;
  const auto record_entry = [&](std::string_view kind, bool is_reached,
                                const SourceLocation& position, std::string_view text) {
    counts[kind].add(is_reached);
    if (!is_reached) {
      unreached_entries.emplace(std::pair{position.file, position.line},
                                fmt::format("{} {}", kind, quote_string(text)));
    }
  };

  content.program.for_each_line(
      [&](const script::Line& line, LineId id, const SourceLocation& position) {
        record_entry(line.kind == script::Line::Kind::option ? "option" : "line",
                     coverage.reached_lines.contains(id), position,
                     content.program.texts.at(id).source);
      });
  for (const auto& [name, quest] : content.quests) {
    record_entry("quest", coverage.completed_quests.contains(name), quest.source_location, name);
  }

  std::string report;
  for (const auto& [location, description] :
       unreached_entries | std::views::take(max_listed_entries)) {
    report += fmt::format("{}:{}: not reached: {}\n",
                          (world_test.world_directory / location.first).string(), location.second,
                          description);
  }
  if (unreached_entries.size() > max_listed_entries) {
    report += fmt::format("{} more were not reached; --coverage lists them all.\n",
                          unreached_entries.size() - max_listed_entries);
  }

  const auto format_ratio = [&](std::string_view kind) {
    return fmt::format("{} of {} {}s", counts[kind].reached_count, counts[kind].total_count, kind);
  };
  return fmt::format("{}The tests reach {}, {} and {}.\n", report, format_ratio("line"),
                     format_ratio("option"), format_ratio("quest"));
}

}  // namespace

std::string format_junit_xml(std::span<const TestCase> tests, std::span<const TestResult> results) {
  const auto format_seconds = [](std::chrono::duration<double> duration) {
    return fmt::format("{:.3f}", duration.count());
  };
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  std::chrono::milliseconds total_duration{};
  int failure_count = 0;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const TestResult& result = results[index];
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("name") = sanitize_for_xml(tests[index].file.filename().string()).c_str();
    test.append_attribute("classname") =
        sanitize_for_xml(tests[index].file.parent_path().string()).c_str();
    test.append_attribute("time") = format_seconds(result.duration).c_str();
    total_duration += result.duration;

    if (!result.failure.empty()) {
      const std::string failure = sanitize_for_xml(result.failure);
      pugi::xml_node node = test.append_child("failure");
      node.append_attribute("message") = failure.substr(0, failure.find('\n')).c_str();
      node.text() = failure.c_str();
      ++failure_count;
    }
  }

  suite.append_attribute("name") = "hearsay";
  suite.append_attribute("tests") = tests.size();
  suite.append_attribute("failures") = failure_count;
  suite.append_attribute("errors") = 0;
  suite.append_attribute("time") = format_seconds(total_duration).c_str();
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

std::string format_coverage_report(std::span<const TestCase> tests,
                                   std::span<const TestResult> results,
                                   std::size_t max_listed_entries) {
  std::map<std::filesystem::path, std::pair<const TestCase*, TestResult>> worlds;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    if (tests[index].world) {
      auto& [test, coverage] = worlds[tests[index].world_directory];
      test = &tests[index];
      coverage.reached_lines.insert(results[index].reached_lines.begin(),
                                    results[index].reached_lines.end());
      coverage.completed_quests.insert(results[index].completed_quests.begin(),
                                       results[index].completed_quests.end());
    }
  }

  std::string report;
  for (const auto& [test, coverage] : std::views::values(worlds)) {
    report += format_world_coverage(*test, coverage, max_listed_entries);
  }
  return report;
}

}  // namespace hearsay::playtest
