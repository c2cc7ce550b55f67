#include "server/script/interpreter/dialogue_step.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "server/script/program/values.h"
#include "shared/core/limits.h"

namespace hearsay::script {
namespace {

const DisplayedLine* find_displayed_line(const DialogueStep* step, LineId id) {
  if (step == nullptr) {
    return nullptr;
  }
  if (step->line && step->line->id == id) {
    return &*step->line;
  }
  const auto it = std::ranges::find(step->options, id, &DisplayedLine::id);
  return it == step->options.end() ? nullptr : &*it;
}

DisplayedLine build_displayed_line(Evaluator& evaluator, Address address,
                                   const DialogueStep* previous_step) {
  const Line& line = *evaluator.program.find_line(address);
  DisplayedLine displayed_line{evaluator.program[address].id};

  const DisplayedLine* previous_line =
      line.has_random_values ? find_displayed_line(previous_step, displayed_line.id) : nullptr;
  if (previous_line != nullptr && previous_line->values.size() == line.values.size()) {
    displayed_line.values = previous_line->values;
    return displayed_line;
  }
  for (const Expression& value : line.values) {
    displayed_line.values.push_back(evaluator.evaluate(value));
  }
  return displayed_line;
}

// Returns the first address from `address` that is not a `Goto` or `Label`, following each `Goto`.
// The last line of a block thus directly precedes the statement after the block.
Address skip_block_ends(const Program& program, Address address) {
  while (true) {
    const Statement::Action& action = program[address].action;
    if (const auto* goto_statement = std::get_if<Goto>(&action)) {
      address.index = goto_statement->index;
    } else if (std::holds_alternative<Label>(action)) {
      ++address.index;
    } else {
      return address;
    }
  }
}

}  // namespace

bool is_line_enabled(GuardTracker& guards, Address address, const DialogueStep* previous_step) {
  const Program& program = guards.evaluator.program;
  if (previous_step == nullptr || !program.find_line(address)->has_random_condition) {
    return guards.test_line(address);
  }
  const DisplayedLine* displayed_line = find_displayed_line(previous_step, program[address].id);
  return displayed_line != nullptr && displayed_line->enabled && guards.retest_line(address);
}

DialogueStep build_dialogue_step(GuardTracker& guards, Address step_start,
                                 const DialogueStep* previous_step) {
  Evaluator& evaluator = guards.evaluator;
  const Program& program = evaluator.program;
  const bool lists_disabled_options = program.nodes[step_start.node].is_yarn;

  DialogueStep step;
  Address address = step_start;
  if (program.find_line(step_start)->kind == Line::Kind::spoken) {
    step.line = build_displayed_line(evaluator, step_start, previous_step);
    address = skip_block_ends(program, get_next_address(step_start));
  }

  for (; program.find_line(address) != nullptr; address = get_next_address(address)) {
    const Line& line = *program.find_line(address);
    const bool is_option = line.kind == Line::Kind::option;

    // A random condition on the next line is not evaluated until that line is reached.
    if (!is_option && (lists_disabled_options || line.has_random_condition ||
                       evaluator.is_satisfied(line.condition))) {
      break;
    }
    const bool is_enabled = is_option && is_line_enabled(guards, address, previous_step);
    if (is_enabled || lists_disabled_options) {
      step.options.emplace_back(build_displayed_line(evaluator, address, previous_step)).enabled =
          is_enabled;
    }
  }

  if (step.options.size() > max_options) {
    throw_script_error(fmt::format("this step has {} options; the maximum is {}",
                                   step.options.size(), max_options));
  }
  return step;
}

bool has_enabled_option(const DialogueStep& step) {
  return std::ranges::any_of(step.options, &DisplayedLine::enabled);
}

}  // namespace hearsay::script
