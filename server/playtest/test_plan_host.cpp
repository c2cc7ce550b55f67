#include "server/playtest/test_plan_host.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "server/script/interpreter/standard_functions.h"
#include "server/sim/scripting/commands.h"
#include "server/sim/scripting/script_transaction.h"
#include "server/text/message_format.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

struct TestFunction {
  script::Signature signature;
  Value (*implementation)(script::Arguments);
};

Value assert_true(script::Arguments arguments) {
  if (arguments.values[0] != Value{true}) {
    script::throw_script_error("an assertion failed");
  }
  return true;
}

// Returns the sum of `Addend` and all the arguments.
template <int Addend>
Value sum_arguments(script::Arguments arguments) {
  double sum = Addend;
  for (const Value& value : arguments.values) {
    sum += std::get<double>(value);
  }
  return script::require_script_number(sum);
}

const std::vector<TestFunction>& get_test_functions() {
  using enum script::Type;
  using script::Arguments;
  constexpr script::Parameter name{"NAME", text};
  constexpr script::Parameter operand{"N", number};
  constexpr auto return_true = [](Arguments /*arguments*/) -> Value { return true; };

  static const std::vector<TestFunction> table{
      {{"assert", {{"TEST", boolean}}, boolean}, assert_true},
      {{"add_three_operands", {operand, operand, operand}, number}, sum_arguments<0>},
      {{"adds_one", {operand}, number}, sum_arguments<1>},
      {{"adds_two", {operand}, number}, sum_arguments<2>},
      {{.name = "adds_all", .parameters = {operand}, .result = number, .is_variadic = true},
       sum_arguments<0>},
      {{"dummy_bool", {}, boolean}, return_true},
      {{"dummy_number", {}, number}, [](Arguments /*arguments*/) -> Value { return 1.0; }},
      {{"dummy_string", {}, text}, [](Arguments /*arguments*/) -> Value { return "string"; }},
      {{"set_objective_complete", {name}, boolean}, return_true},
      {{"is_objective_active", {name}, boolean}, return_true},
      {{"get_quest_status", {name}, text},
       [](Arguments /*arguments*/) -> Value { return "InProgress"; }},
  };
  return table;
}

}  // namespace

std::span<const script::Signature> TestPlanHost::get_signatures() {
  static const auto signatures = [] {
    std::vector<script::Signature> all_signatures =
        script::build_signature_table(get_test_functions());
    std::ranges::copy(
        sim::get_command_signatures().subspan(script::get_standard_functions().size()),
        std::back_inserter(all_signatures));
    return all_signatures;
  }();
  return signatures;
}

TestPlanHost::TestPlanHost(const script::Program& program)
    : Host{{}, script::Saliency::best_least_recently_seen}, program_{program}, node_{"Start"} {}

void TestPlanHost::start_at_node(const std::string& node) {
  node_ = node;
  cursor_ = {};
  has_started_ = false;
  choice_.reset();
  events_.clear();
}

PlanEvent TestPlanHost::pop_event() {
  if (events_.empty()) {
    advance_script();
  }
  PlanEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

void TestPlanHost::select_option(std::size_t option) {
  // If the script skipped the options, later events are already queued.
  const std::vector<DisplayedLine>& options = cursor_.displayed_step.options;
  const bool can_choose =
      events_.empty() && option > 0 && option <= options.size() && options[option - 1].enabled;
  if (option == 0 ? events_.empty() : !can_choose) {
    throw std::runtime_error{option == 0 ? "an option can be chosen here"
                                         : "that option cannot be chosen"};
  }
  choice_ = can_choose ? std::optional{option - 1} : std::nullopt;
  if (can_choose) {
    reached_lines.insert(options[option - 1].id);
  }
}

const Value* TestPlanHost::find_variable(const std::string& name) {
  const auto iterator = variables_.find(name);
  return iterator == variables_.end() ? nullptr : &iterator->second;
}

std::expected<Value, script::ScriptError> TestPlanHost::call(std::size_t signature_index,
                                                             std::span<const Value> arguments) {
  if (signature_index < get_test_functions().size()) {
    return get_test_functions()[signature_index].implementation({arguments});
  }

  World world;
  Content content;
  content.program.signatures = sim::get_command_signatures();
  Output out;
  Player player{{.name = "Player"}};
  const ActiveConversation conversation{.verb = "Talk"};
  const sim::StepContext context{world, content, out};
  sim::ScriptTransaction transaction{context, player, conversation};
  // Copy the variables into `transaction`, because a game's extension functions may read them.
  for (const script::Variable& declared_variable : program_.variables) {
    transaction.set_variable(declared_variable.name, declared_variable.initial_value);
  }
  for (const auto& [name, value] : variables_) {
    transaction.set_variable(name, value);
  }

  return transaction.call(signature_index - get_test_functions().size(), arguments);
}

void TestPlanHost::emit_cue(std::string text) {
  events_.push_back({fmt::format("command: `{}`", text)});
}

void TestPlanHost::report_skipped_options(script::NodeId node, const DialogueStep& options) {
  PlanEvent& event = events_.emplace_back();
  for (const DisplayedLine& option : options.options) {
    event.text += fmt::format("option: `{}`{}\n", format_line_text(option),
                              option.enabled ? "" : " [disabled]");
    event.tags.push_back(get_tags(node, option));
  }
  event.text += "select";
}

void TestPlanHost::advance_script() {
  const auto entry = program_.nodes_by_name.find(node_);
  if (entry == program_.nodes_by_name.end()) {
    throw std::runtime_error{fmt::format("the script has no node {}", quote_string(node_))};
  }
  if (has_started_ && cursor_.current_statement.node.empty()) {
    events_.push_back({"stop"});
    return;
  }

  const auto run_result =
      std::exchange(has_started_, true)
          ? script::answer_step(program_, entry->second, cursor_, *this, std::exchange(choice_, {}))
          : script::resume_script(program_, entry->second, cursor_, *this);
  if (!run_result) {
    throw std::runtime_error{fmt::format("{}, at {}", run_result.error().reason,
                                         to_string(run_result.error().position))};
  }

  if (cursor_.displayed_step.line) {
    reached_lines.insert(cursor_.displayed_step.line->id);
    events_.push_back({fmt::format("line: `{}`", format_line_text(*cursor_.displayed_step.line)),
                       {get_tags(program_.nodes_by_name.at(cursor_.current_statement.node),
                                 *cursor_.displayed_step.line)}});
  }
  if (!cursor_.displayed_step.options.empty()) {
    report_skipped_options(program_.nodes_by_name.at(cursor_.current_statement.node),
                           cursor_.displayed_step);
  }
  if (!run_result->is_open) {
    events_.push_back({"stop"});
  }
}

std::string TestPlanHost::format_line_text(const DisplayedLine& line) const {
  const script::Pattern& pattern = program_.texts.at(line.id).full_line;
  return std::string{trim_whitespace(text::format_pattern(pattern, line.values, "en"))};
}

const std::vector<std::string>& TestPlanHost::get_tags(script::NodeId node,
                                                       const DisplayedLine& line) const {
  return program_.find_line({node, program_.nodes[node].indexes.at(line.id)})->tags;
}

}  // namespace hearsay::playtest
