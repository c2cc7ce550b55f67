#include "server/playtest/test_plan.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "server/content/load.h"
#include "server/playtest/plan_steps.h"
#include "server/playtest/test_plan_host.h"
#include "server/script/yarn/compile.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

class PlanRunner {
 public:
  explicit PlanRunner(const script::Program& program) : host_{program} {}

  // Throws std::runtime_error if the script does not behave as `step` expects.
  void run_step(const PlanStep& step) {
    if (step.keyword == "option") {
      options_.text +=
          fmt::format("option: {}{}\n", step.argument, step.is_disabled ? " [disabled]" : "");
      options_.tags.push_back(step.tags);
    } else if (step.keyword == "select") {
      expect_options();
      host_.select_option(static_cast<std::size_t>(
          std::clamp(parse_number(step.argument).value_or(1e3), 0.0, 1e3)));
    } else {
      finish_options();
      run_non_option_step(step);
    }
  }

  // Checks the pending `option` steps that no `select` step follows. A plan may end without
  // selecting an option.
  void finish_options() {
    if (!options_.text.empty()) {
      expect_options();
      is_at_options_ = true;
    }
  }

  [[nodiscard]] const std::set<LineId>& get_reached_lines() const { return host_.reached_lines; }
  [[nodiscard]] bool has_run_checks() const { return check_count_ > 0; }

 private:
  // Runs a `step` other than `option` or `select`. An `environment` step is ignored, because
  // `host_` provides the functions of every environment.
  void run_non_option_step(const PlanStep& step) {
    const std::string_view keyword = step.keyword;
    if (keyword == "---" || keyword == "start" || keyword == "node") {
      host_.start_at_node(keyword == "---" ? "Start" : std::string{step.argument});
      is_at_options_ = false;
    } else if (keyword == "line" || keyword == "command") {
      expect_event({fmt::format("{}: {}", keyword, step.argument), {step.tags}});
    } else if (keyword == "stop") {
      expect_event({"stop"});
    } else if (keyword == "set") {
      // The value is stored as a string, and converted to the variable's type on read.
      host_.set_variable(std::string{step.argument}, std::string{step.value});
    } else if (keyword == "saliency") {
      set_saliency(step.argument);
    }
  }

  void set_saliency(std::string_view name) {
    const auto* iterator = std::ranges::find(script::saliency_names, name);
    if (iterator == script::saliency_names.end()) {
      throw std::runtime_error{fmt::format("no saliency strategy {}{}", quote_string(name),
                                           format_suggestion(name, script::saliency_names))};
    }
    host_.saliency = static_cast<script::Saliency>(iterator - script::saliency_names.begin());
  }

  void expect_options() {
    options_.text += "select";
    expect_event(std::exchange(options_, {}));
  }

  void expect_event(const PlanEvent& expected) {
    if (is_at_options_) {
      throw std::runtime_error{"the preceding options must be followed by a select step"};
    }
    const PlanEvent actual = host_.pop_event();
    const bool is_match =
        expected.text.ends_with('*')
            ? actual.text.starts_with(expected.text.substr(0, expected.text.size() - 1))
            : actual.text == expected.text;
    if (!is_match) {
      throw std::runtime_error{
          fmt::format("the plan has\n{}\nbut the script gives\n{}", expected.text, actual.text)};
    }
    expect_tags(expected, actual);
    ++check_count_;
  }

  static void expect_tags(const PlanEvent& expected, const PlanEvent& actual) {
    for (std::size_t index = 0; index < expected.tags.size(); ++index) {
      for (const std::string& tag : expected.tags[index]) {
        if (std::ranges::count(actual.tags.at(index), tag) == 0) {
          throw std::runtime_error{fmt::format("the plan expects the tag #{}, which is not on\n{}",
                                               tag, split_string(actual.text, "\n").at(index))};
        }
      }
    }
  }

  TestPlanHost host_;
  PlanEvent options_;  // The consecutive `option` steps not yet checked.
  bool is_at_options_ = false;
  int check_count_ = 0;
};

std::set<LineId> execute_plan(const SourceFile& plan, const script::Program& program,
                              Diagnostics& diagnostics) {
  PlanRunner runner{program};
  std::string_view current_line = plan.get_text();
  try {
    for (const std::string_view line : split_string(plan.get_text(), "\r\n")) {
      current_line = line;
      for (const PlanStep& step : parse_plan_line(line)) {
        runner.run_step(step);
      }
    }
    runner.finish_options();
    if (!runner.has_run_checks()) {
      throw std::runtime_error{"this plan expects nothing"};
    }
  } catch (const std::runtime_error& error) {
    diagnostics.add_error(plan.get_location(current_line), error.what());
  }
  return runner.get_reached_lines();
}

}  // namespace

std::string run_test_plan(const std::filesystem::path& plan, const std::filesystem::path& script,
                          std::set<LineId>& reached_lines) {
  Diagnostics diagnostics;
  content::WorldFiles files = content::WorldFiles::create_standalone({});
  script::Compilation compilation{.diagnostics = diagnostics,
                                  .program = {TestPlanHost::get_signatures()},
                                  .is_standalone = true,
                                  .are_commands_cues = true};

  if (const auto yarn_source = files.read_text(script, diagnostics)) {
    script::yarn::compile_sources({&*yarn_source, 1}, compilation);
  }
  if (const auto plan_source = files.read_text(plan, diagnostics);
      plan_source && diagnostics.get_error_count() == 0) {
    reached_lines.merge(execute_plan(*plan_source, compilation.program, diagnostics));
  }

  std::string errors;
  for (const Diagnostic& diagnostic : diagnostics.get_sorted()) {
    errors +=
        diagnostic.severity == Diagnostic::Severity::error ? to_string(diagnostic) + '\n' : "";
  }
  return errors;
}

}  // namespace hearsay::playtest
