#include "server/script/interpreter/interpreter.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "server/script/interpreter/dialogue_step.h"
#include "server/script/interpreter/guard_effects.h"
#include "server/script/interpreter/saliency.h"
#include "server/script/interpreter/standard_functions.h"
#include "server/script/program/statement_lookup.h"
#include "server/script/program/values.h"

namespace hearsay::script {
namespace {

constexpr RunResult conversation_open_result{.is_open = true};
constexpr RunResult conversation_ended_result{};

class Interpreter {
 public:
  Interpreter(const Program& program, NodeId entry, ScriptCursor& cursor, Host& host,
              const Expression* entry_condition)
      : program_{program},
        entry_{entry},
        cursor_{cursor},
        host_{host},
        guards_{program, cursor, host, entry_condition},
        current_address_{entry} {}

  // Runs `action` on this interpreter as one step. A thrown `ScriptError` is returned with the
  // location of the current statement.
  template <class Action>
  std::expected<RunResult, ScriptError> run_step(Action action) {
    try {
      const RunResult result = action(*this);
      guards_.pin_own_writes();
      return result;
    } catch (ScriptError& error) {
      error.position = program_.get_location(current_address_);
      return std::unexpected{std::move(error)};
    }
  }

  RunResult resume_script() {
    if (cursor_.is_finished) {
      return program_.nodes[entry_].is_yarn ? restart_script() : repeat_last_line();
    }
    const auto match = resolve_statement_reference(program_, entry_, cursor_.current_statement);
    if (!match) {
      return restart_script();
    }

    current_address_ = match->address;
    auto conflict = guards_.find_conflict(entry_);
    if (!conflict) {
      guards_.record_entry_condition();
    }
    const RunResult result = conflict ? rewind(*std::move(conflict)) : rebuild_step(*match);
    return cursor_.is_finished ? repeat_last_line() : result;
  }

  RunResult answer_step(std::optional<std::size_t> option_index) {
    if (cursor_.is_finished) {
      return end_conversation();
    }
    if (!is_at_saved_address(program_, cursor_.current_statement)) {
      return resume_script();
    }

    const Address step_start = current_address_ = get_saved_address(cursor_.current_statement);
    if (auto conflict = guards_.find_conflict(entry_)) {
      return rewind(*std::move(conflict));
    }

    const bool has_line = cursor_.displayed_step.line.has_value();
    const auto chosen_option =
        option_index ? find_statement(program_, step_start.node,
                                      cursor_.displayed_step.options[*option_index].id)
                     : std::nullopt;
    if ((has_line && !is_line_still_enabled(step_start)) ||
        (option_index && !(chosen_option && is_line_still_enabled(*chosen_option))) ||
        (chosen_option && !confirm_skipped_lines(step_start, *chosen_option))) {
      return rebuild_step({step_start});
    }
    if (has_line) {
      guards_.confirm_line(step_start);
    }
    if (chosen_option) {
      guards_.confirm_line(*chosen_option);
      guards_.discard_offered_lines();
    }

    AnswerOutcome outcome{chosen_option ? find_address_after_options(*chosen_option)
                                        : get_next_address(step_start)};
    if (chosen_option) {
      apply_line_effects(*chosen_option, outcome);
    }
    if (has_line) {
      apply_line_effects(step_start, outcome);
    }
    const Continuation continuation = continue_after_answer(outcome);
    return std::holds_alternative<Address>(continuation) ? run_from(outcome.next_address)
                                                         : std::get<RunResult>(continuation);
  }

 private:
  // Either the address to continue at, or the result of a step that has ended.
  using Continuation = std::variant<Address, RunResult>;

  struct AnswerOutcome {
    Address next_address;
    bool ends_conversation = false;
    // True if `next_address` is the target of a jump to the start of a dialog state, possibly the
    // current state.
    bool is_jump = false;
  };

  RunResult rewind(GuardTracker::Conflict conflict) {
    if (const auto address = guards_.rewind(std::move(conflict), entry_)) {
      return run_from(*address);
    }
    guards_.end_conversation();
    return end_conversation();
  }

  // Records as guards the skipped dialog lines between `step_start` and `chosen_option` that would
  // exit the state. Returns false if the condition of one of these lines is now true.
  bool confirm_skipped_lines(Address step_start, Address chosen_option) {
    for (Address address = get_next_address(step_start);
         !program_.nodes[step_start.node].is_yarn && address.index < chosen_option.index;
         address = get_next_address(address)) {
      const Line* line = program_.find_line(address);
      if (line != nullptr && line->kind != Line::Kind::option &&
          program_[address].extent.kind == GuardExtent::Kind::conversation) {
        if (is_line_still_enabled(address)) {
          return false;
        }
        guards_.confirm_line(address);
      }
    }
    return true;
  }

  // Re-evaluates the step at `match.address`, where the saved conversation was suspended.
  RunResult rebuild_step(LookupResult match) {
    current_address_ = match.address;
    const Address first_address =
        find_statement(program_, match.address.node, cursor_.step_start).value_or(current_address_);
    const bool was_displayed =
        cursor_.displayed_step.line || !cursor_.displayed_step.options.empty();
    previous_step_ = match.is_exact && was_displayed ? &cursor_.displayed_step : nullptr;
    first_considered_address_ =
        are_in_same_line_sequence(first_address, match.address) ? first_address : match.address;

    if (previous_step_ != nullptr && cursor_.displayed_step.line &&
        is_line_still_enabled(match.address)) {
      return display_step(build_dialogue_step(guards_, current_address_, previous_step_));
    }
    return run_from(first_considered_address_);
  }

  [[nodiscard]] bool are_in_same_line_sequence(Address from, Address to) const {
    return from.index <= to.index &&
           program_[from].anchor_statement == program_[to].anchor_statement;
  }

  RunResult run_from(Address address) {
    first_considered_address_ = address;
    for (int remaining_statements = max_statements_per_step; remaining_statements > 0;
         --remaining_statements) {
      current_address_ = address;
      guards_.enter_statement(address);
      const Continuation continuation = std::visit(
          [&](const auto& action) { return execute_statement(action); }, program_[address].action);
      if (const auto* result = std::get_if<RunResult>(&continuation)) {
        return *result;
      }

      // When a step is rebuilt, only the lines skipped immediately before the step are
      // re-evaluated.
      const Line* line = program_.find_line(address);
      address = std::get<Address>(continuation);
      if (line == nullptr || std::exchange(has_run_silent_line_, false)) {
        first_considered_address_ = address;
        previous_step_ = nullptr;
      }
    }
    throw_script_error("the script loops with no line");
  }

  Continuation execute_statement(const Line& line) {
    if (line.kind == Line::Kind::option) {
      return offer_options();
    }
    if (!is_line_enabled(guards_, current_address_, previous_step_)) {
      return get_next_address(current_address_);
    }
    if (line.kind == Line::Kind::spoken) {
      return display_step(build_dialogue_step(guards_, current_address_, previous_step_));
    }

    AnswerOutcome outcome{get_next_address(current_address_)};
    apply_line_effects(current_address_, outcome);
    has_run_silent_line_ = true;
    return continue_after_answer(outcome);
  }

  Continuation continue_after_answer(AnswerOutcome outcome) {
    if (outcome.is_jump) {
      guards_.jump_to_node(outcome.next_address.node, entry_);
    }
    if (outcome.ends_conversation) {
      guards_.end_conversation();
    } else if (!host_.nested_call) {
      return outcome.next_address;
    }
    pause_at(outcome.next_address);
    return outcome.ends_conversation || cursor_.is_finished ? conversation_ended_result
                                                            : conversation_open_result;
  }

  Continuation execute_statement(EndOfState /*statement*/) {
    return finish_dialog(current_address_);
  }
  Continuation execute_statement(const Label& /*label*/) {
    return get_next_address(current_address_);
  }
  Continuation execute_statement(Goto goto_statement) {
    return Address{current_address_.node, goto_statement.index};
  }

  Continuation execute_statement(const ExpressionStatement& statement) {
    guards_.run_action(current_address_, 0, statement.action);
    return continue_after_answer({get_next_address(current_address_)});
  }

  Continuation execute_statement(const Branch& branch) {
    return to_boolean(guards_.evaluate_guard(current_address_)) ? get_next_address(current_address_)
                                                                : branch.else_target;
  }

  Continuation execute_statement(const Select& group) {
    const Candidate* selected_candidate = select_candidate(group, guards_);
    if (selected_candidate == nullptr) {
      return get_next_address(current_address_);
    }
    guards_.evaluator.increment_counter(selected_candidate->counter_name);
    return selected_candidate->start;
  }

  Continuation execute_statement(const Jump& jump) {
    const NodeId target = resolve_jump_target(jump);
    if (!jump.is_detour) {
      unwind_detours();
      guards_.jump_to_node(target, entry_);
    } else if (cursor_.detour_stack.size() < max_detours) {
      set_statement_reference(cursor_.detour_stack.emplace_back(), program_, current_address_);
    } else {
      throw_script_error(
          fmt::format("detours nest deeper than the maximum of {} levels", max_detours));
    }
    return Address{target};
  }

  Continuation execute_statement(Return exit) {
    if (exit.ends_conversation || cursor_.detour_stack.empty()) {
      unwind_detours();
      cursor_ = {};
      return conversation_ended_result;
    }

    increment_visit_counters(current_address_.node);
    guards_.return_from_node(current_address_.node);
    const auto detour = resolve_statement_reference(program_, entry_, cursor_.detour_stack.back());
    cursor_.detour_stack.pop_back();
    if (!detour) {
      cursor_ = {};
      return conversation_ended_result;
    }

    // If a script edit has replaced the original detour with another, the replacement is treated as
    // completed.
    const auto* jump = std::get_if<Jump>(&program_[detour->address].action);
    return jump != nullptr && jump->is_detour ? get_next_address(detour->address) : detour->address;
  }

  Continuation execute_statement(const Wait& wait) {
    const double ticks =
        to_number(guards_.evaluator.evaluate(wait.seconds)).value_or(-1) * double{ticks_per_second};
    if (ticks < 0 || ticks > max_wait_duration.count()) {
      throw_script_error(fmt::format("a wait is from 0 to {} seconds", max_wait_duration / 1s));
    }
    pause_at(get_next_address(current_address_));
    return RunResult{true, Ticks{static_cast<std::int64_t>(round_half_to_even(ticks))}};
  }

  Continuation offer_options() {
    DialogueStep step = build_dialogue_step(guards_, current_address_, previous_step_);
    if (has_enabled_option(step)) {
      return display_step(std::move(step));
    }
    host_.report_skipped_options(current_address_.node, step);

    const Address end = find_end_of_options(current_address_);
    for (Address option_address = current_address_; option_address != end;
         option_address = get_next_address(option_address)) {
      guards_.confirm_line(option_address);
    }
    guards_.discard_offered_lines();
    return end;
  }

  // Stores `step`, which begins at the current statement, in the cursor as the displayed step.
  RunResult display_step(DialogueStep step) {
    if (step.line) {
      cursor_.last_displayed_line = step.line->id;
      emit_mood_cues(*program_.find_line(current_address_));
    }
    if (!has_enabled_option(step)) {
      step.options.clear();
    }

    set_statement_reference(cursor_.current_statement, program_, current_address_);
    cursor_.step_start = program_[first_considered_address_].id;
    cursor_.displayed_step = std::move(step);
    return conversation_open_result;
  }

  [[nodiscard]] Address find_end_of_options(Address address) const {
    while (program_.find_line(address) != nullptr &&
           program_.find_line(address)->kind == Line::Kind::option) {
      address = get_next_address(address);
    }
    return address;
  }

  // Returns the address at which an option with no jump continues: after the last displayed option
  // and any adjacent hidden options.
  [[nodiscard]] Address find_address_after_options(Address chosen_option) const {
    return find_end_of_options(
        find_statement(program_, chosen_option.node, cursor_.displayed_step.options.back().id)
            .value_or(chosen_option));
  }

  void apply_line_effects(Address address, AnswerOutcome& outcome) {
    current_address_ = address;
    const Line& line = *program_.find_line(address);
    if (line.kind != Line::Kind::spoken) {
      emit_mood_cues(line);
    }
    for (std::size_t index = 0; index < line.actions.size(); ++index) {
      guards_.run_action(address, index, line.actions[index]);
    }
    outcome.is_jump = outcome.is_jump || (line.jump && !program_.nodes[address.node].is_yarn);
    outcome.next_address = line.jump.value_or(outcome.next_address);
    outcome.ends_conversation = outcome.ends_conversation || line.ends_conversation;
  }

  void emit_mood_cues(const Line& line) {
    for (const std::string& mood : line.moods) {
      host_.emit_cue(mood);
    }
  }

  bool is_line_still_enabled(Address address) {
    current_address_ = address;
    return program_.find_line(address) != nullptr && guards_.retest_line(address);
  }

  NodeId resolve_jump_target(const Jump& jump) {
    if (const auto* node = std::get_if<NodeId>(&jump.target)) {
      return *node;
    }
    const std::string name = to_text(guards_.evaluate_guard(current_address_));
    const auto it = program_.scripts.find(name);
    if (it == program_.scripts.end() || !program_.nodes[it->second].is_yarn) {
      throw_script_error(fmt::format("there is no node {}", quote_string(name)));
    }
    return it->second;
  }

  void increment_visit_counters(NodeId node) {
    for (const std::string& counter : program_.nodes[node].visit_counters) {
      guards_.evaluator.increment_counter(counter);
    }
  }

  void unwind_detours() {
    increment_visit_counters(current_address_.node);
    for (; !cursor_.detour_stack.empty(); cursor_.detour_stack.pop_back()) {
      if (const auto match =
              resolve_statement_reference(program_, entry_, cursor_.detour_stack.back())) {
        increment_visit_counters(match->address.node);
      }
    }
  }

  RunResult pause_at(Address address) {
    if (std::holds_alternative<EndOfState>(program_[address].action)) {
      return finish_dialog(address);
    }
    set_statement_reference(cursor_.current_statement, program_, address);
    return end_conversation();
  }

  RunResult finish_dialog(Address address) {
    set_statement_reference(cursor_.current_statement, program_, address);
    cursor_.is_finished = true;
    cursor_.guard_records.clear();
    cursor_.jump_targets.clear();
    cursor_.skipped_actions.clear();
    return end_conversation();
  }

  RunResult end_conversation() {
    cursor_.step_start = LineId::none;
    cursor_.displayed_step = {};
    return conversation_ended_result;
  }

  // Displays the last line of a finished dialog again. The dialog stays finished after any script
  // edit, so that its rewards cannot be collected again.
  RunResult repeat_last_line() {
    if (cursor_.last_displayed_line != LineId::none &&
        !program_.texts.contains(cursor_.last_displayed_line)) {
      const auto node = program_.nodes_by_name.find(cursor_.current_statement.node);
      cursor_.last_displayed_line =
          find_last_spoken_line(node == program_.nodes_by_name.end() ? entry_ : node->second);
    }
    if (cursor_.last_displayed_line == LineId::none) {
      return conversation_ended_result;
    }
    cursor_.displayed_step = {DisplayedLine{cursor_.last_displayed_line}};
    return conversation_open_result;
  }

  [[nodiscard]] LineId find_last_spoken_line(NodeId node) const {
    LineId last_line = LineId::none;
    for (const Statement& statement : program_.nodes[node].statements) {
      const auto* line = std::get_if<Line>(&statement.action);
      last_line = line != nullptr && line->kind == Line::Kind::spoken ? statement.id : last_line;
    }
    return last_line;
  }

  RunResult restart_script() {
    cursor_ = {};
    guards_.record_entry_condition();
    RunResult result = run_from({entry_});
    result.was_restarted = true;
    return result;
  }

  const Program& program_;
  NodeId entry_;
  ScriptCursor& cursor_;
  Host& host_;
  GuardTracker guards_;
  Address current_address_;
  Address first_considered_address_;  // The address at which the evaluation of this step began.
  // The last displayed version of the step that the player is resuming, or null.
  const DialogueStep* previous_step_ = nullptr;
  bool has_run_silent_line_ = false;
};

}  // namespace

std::expected<RunResult, ScriptError> resume_script(const Program& program, NodeId entry,
                                                    ScriptCursor& cursor, Host& host,
                                                    const Expression* entry_condition) {
  return Interpreter{program, entry, cursor, host, entry_condition}.run_step(
      std::mem_fn(&Interpreter::resume_script));
}

std::expected<RunResult, ScriptError> answer_step(const Program& program, NodeId entry,
                                                  ScriptCursor& cursor, Host& host,
                                                  std::optional<std::size_t> option_index,
                                                  const Expression* entry_condition) {
  return Interpreter{program, entry, cursor, host, entry_condition}.run_step(
      [&](Interpreter& interpreter) { return interpreter.answer_step(option_index); });
}

bool has_guard_conflict(const Program& program, NodeId entry, ScriptCursor& cursor, Host& host,
                        const Expression* entry_condition) {
  GuardTracker guards{program, cursor, host, entry_condition};
  const bool has_conflict = guards.find_conflict(entry).has_value();
  if (!has_conflict) {
    guards.record_entry_condition();
  }
  return has_conflict;
}

void record_external_effects(const Program& program, ScriptCursor& cursor, Host& host) {
  for (GuardRecord& guard : cursor.guard_records) {
    if (cursor.nested_call) {
      make_irreversible(guard);
    }
    if (cursor.nested_call && host.has_exchanged && guard.state == GuardRecord::State::strict) {
      guard.state = GuardRecord::State::committed;
    }
  }
  GuardTracker{program, cursor, host, nullptr}.pin_own_writes();
}

}  // namespace hearsay::script
