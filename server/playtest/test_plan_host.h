#pragma once

#include <deque>
#include <expected>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/script/interpreter/interpreter.h"

namespace hearsay::playtest {

struct PlanEvent {
  std::string text;  // The event in test plan syntax, such as "line: `Hello`" or "stop".
  // One tag list for the line, or one per option.
  std::vector<std::vector<std::string>> tags;
};

// Runs Yarn without a world, and produces one test plan event at a time.
class TestPlanHost final : public script::Host {
 public:
  // Returns the signatures of the functions that Yarn Spinner's test plans require, followed by
  // Hearsay's functions. The latter are evaluated against a default player state.
  static std::span<const script::Signature> get_signatures();

  explicit TestPlanHost(const script::Program& program);

  // Restarts at `node`, which is a title or Title.subtitle. Variables, visit counts and once flags
  // are preserved.
  void start_at_node(const std::string& node);

  // Runs the script as needed, and returns its next event. Throws if the script fails.
  PlanEvent pop_event();

  // Selects the 1-based `option` of the last event, and throws if that option is unavailable. If
  // `option` is 0, throws if any option is available.
  void select_option(std::size_t option);

  const Value* find_variable(const std::string& name) override;
  void set_variable(const std::string& name, Value value) override {
    variables_[name] = std::move(value);
  }
  std::expected<Value, script::ScriptError> call(std::size_t signature_index,
                                                 std::span<const Value> arguments) override;
  void emit_cue(std::string text) override;
  void report_skipped_options(script::NodeId node, const DialogueStep& options) override;

  // The lines that were displayed and the options that were chosen.
  std::set<LineId> reached_lines;

 private:
  void advance_script();
  [[nodiscard]] std::string format_line_text(const DisplayedLine& line) const;
  [[nodiscard]] const std::vector<std::string>& get_tags(script::NodeId node,
                                                         const DisplayedLine& line) const;

  const script::Program& program_;
  Variables variables_;
  std::string node_;
  ScriptCursor cursor_;
  bool has_started_ = false;
  std::optional<std::size_t> choice_;
  std::deque<PlanEvent> events_;
};

}  // namespace hearsay::playtest
