// Records guards while a script runs. Validation and rewinding are in guard_validation.cpp.

#include "server/script/interpreter/guard_tracker.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "server/script/analysis/guard_analysis.h"
#include "server/script/interpreter/guard_effects.h"
#include "server/script/interpreter/standard_functions.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "shared/core/check.h"

namespace hearsay::script {
namespace {

using GuardState = GuardRecord::State;

bool is_guard_active(const GuardRecord& guard) {
  return guard.state == GuardState::strict || guard.state == GuardState::committed;
}

bool is_same_input(const GuardInput& a, const GuardInput& b) {
  return a.name == b.name && a.arguments == b.arguments;
}

}  // namespace

GuardTracker::GuardTracker(const Program& program, ScriptCursor& cursor, Host& host,
                           const Expression* entry_condition)
    : Host{host.rng, host.saliency},
      evaluator{program, *this},
      program_{program},
      cursor_{cursor},
      guards_{cursor.guard_records},
      host_{host},
      entry_condition_{entry_condition},
      last_rng_{host.rng} {
  for (GuardRecord& guard : guards_) {
    locate_guard(guard);
  }
}

const Value* GuardTracker::find_variable(const std::string& name) {
  if (inputs_ == nullptr) {
    return host_.find_variable(name);
  }
  const std::optional<Value>& value = observe_input({name}).value;
  return value ? &*value : nullptr;
}

void GuardTracker::set_variable(const std::string& name, Value value) {
  if (!guards_.empty()) {
    VariableWrite write{name, std::string{}, value};
    if (const Value* stored_value = host_.find_variable(name)) {
      write.old_value = *stored_value;
    } else if (const auto declaration = make_variable_expression(name, program_).declaration) {
      write.old_value = program_.variables[*declaration].initial_value;
    }
    for (GuardRecord& guard : guards_) {
      record_write(guard, write);
    }
  }
  host_.set_variable(name, std::move(value));
}

std::expected<Value, ScriptError> GuardTracker::call(std::size_t signature_index,
                                                     std::span<const Value> arguments) {
  const Signature& signature =
      program_.signatures[get_standard_functions().size() + signature_index];
  if (signature.result == Type::no_value) {
    host_.has_exchanged = host_.has_exchanged || is_exchange(signature);
    for (GuardRecord& guard : guards_) {
      record_command(guard, signature, arguments);
    }
  } else if (inputs_ != nullptr) {
    const GuardInput& input = observe_input({.name = signature.name,
                                             .arguments = {{arguments.begin(), arguments.end()}},
                                             .is_pinned = signature.trait == Trait::transient});
    if (input.value) {
      return *input.value;
    }
  }
  return call_host(signature_index, arguments);
}

Value GuardTracker::evaluate_guard(Address address) {
  if (program_[address].extent.kind == GuardExtent::Kind::none) {
    return evaluator.evaluate(*get_guard_expression(program_, address));
  }
  GuardRecord guard = evaluate_at(address, nullptr);
  Value result = guard.result;
  store_record(std::move(guard),
               std::holds_alternative<ExpressionStatement>(program_[address].action)
                   ? GuardState::data_source
                   : GuardState::strict);
  return result;
}

bool GuardTracker::test_line(Address address) {
  const Line& line = *program_.find_line(address);
  if (!line.condition || line.kind == Line::Kind::silent) {
    return !line.condition || to_boolean(evaluate_guard(address));
  }
  const bool is_recorded = line.kind == Line::Kind::spoken &&
                           program_[address].extent.kind != GuardExtent::Kind::none &&
                           !program_.nodes[address.node].is_yarn;
  if (!is_recorded && !line.has_random_condition) {
    return evaluator.is_satisfied(line.condition);
  }

  GuardRecord guard = evaluate_at(address, nullptr);
  const bool is_satisfied = to_boolean(guard.result);
  if (!is_satisfied && is_recorded) {
    store_record(std::move(guard), GuardState::strict);
  } else if (line.has_random_condition) {
    store_record(std::move(guard), GuardState::offered);
  }
  return is_satisfied;
}

bool GuardTracker::retest_line(Address address) {
  const Line& line = *program_.find_line(address);
  if (!line.has_random_condition) {
    return evaluator.is_satisfied(line.condition);
  }
  const GuardRecord* offered_record = find_record(address);
  return offered_record == nullptr || to_boolean(evaluate_at(address, offered_record).result);
}

void GuardTracker::confirm_line(Address address) {
  const GuardRecord* offered_record = find_record(address);
  if (program_[address].extent.kind != GuardExtent::Kind::none &&
      (offered_record != nullptr || !program_.find_line(address)->has_random_condition)) {
    const bool keeps_rng =
        offered_record != nullptr && offered_record->state == GuardState::offered;
    store_record(evaluate_at(address, keeps_rng ? offered_record : nullptr), GuardState::strict);
  }
}

void GuardTracker::discard_offered_lines() {
  std::erase_if(guards_,
                [](const GuardRecord& guard) { return guard.state == GuardState::offered; });
}

void GuardTracker::record_candidate(Address address, Random random, GuardState state) {
  if (program_[address].extent.kind != GuardExtent::Kind::none) {
    const GuardRecord selection{.random = random};
    store_record(evaluate_at(address, &selection), state);
  }
}

void GuardTracker::record_entry_condition() {
  const auto is_entry = [](const GuardRecord& guard) { return guard.entry_position.has_value(); };
  if (entry_condition_ == nullptr || std::ranges::any_of(guards_, is_entry)) {
    return;
  }
  if (auto guard = try_evaluate(*entry_condition_, {.random = rng});
      guard && to_boolean(guard->result)) {
    guard->entry_position = cursor_.current_statement;
    store_record(*std::move(guard), GuardState::committed);
  }
}

void GuardTracker::run_action(Address address, std::size_t index, const Expression& action) {
  std::vector<std::uint32_t>& skipped_keys = cursor_.skipped_actions;
  const bool is_copy = std::holds_alternative<ExpressionStatement>(program_[address].action) &&
                       program_[address].extent.kind != GuardExtent::Kind::none;

  if ((!guards_.empty() || !skipped_keys.empty()) && !is_idempotent(program_, action)) {
    const auto key = static_cast<std::uint32_t>(program_[address].fingerprints[1] + (2 * index));
    for (GuardRecord& guard : guards_) {
      if (std::ranges::count(guard.effects.action_keys, key) == 0) {
        guard.effects.action_keys.push_back(key);
      }
    }
    if (std::erase(skipped_keys, key) > 0 &&
        !(rewound_record_ && get_address(*rewound_record_) == address)) {
      std::ranges::for_each(guards_, make_irreversible);
      return;
    }
  }

  if (is_copy) {
    evaluator.assign(action, evaluate_guard(address));
  } else {
    evaluator.evaluate(action);
  }
}

// Closes each active guard, except the entry condition, for which `has_ended(guard, extent)` is
// true.
template <class Predicate>
void GuardTracker::close_guards(Predicate has_ended) {
  for (auto guard = guards_.begin(); guard != guards_.end();) {
    const auto address = get_address(*guard);
    const GuardExtent extent =
        address ? program_[*address].extent : GuardExtent{GuardExtent::Kind::conversation};
    if (!is_guard_active(*guard) || guard->entry_position || !has_ended(*guard, extent)) {
      ++guard;
    } else if (extent.has_assignments) {
      guard->state = GuardState::data_source;
      guard->effects.block_write_count =
          guard->effects.compensations.empty()
              ? static_cast<std::uint32_t>(guard->effects.writes.size())
              : 0;
      ++guard;
    } else {
      guard = guards_.erase(guard);
    }
  }
}

void GuardTracker::enter_statement(Address address) {
  record_rng_use();
  close_guards([&](const GuardRecord& guard, GuardExtent extent) {
    return extent.kind <= GuardExtent::Kind::block && NodeId{guard.node_index} == address.node &&
           address.index >= extent.end && guard.detour_stack.size() == cursor_.detour_stack.size();
  });
}

// Records a jump to `target` in `cursor_.jump_targets`. A jump to `entry` or to an earlier target
// completes a loop. The guards inside the loop are closed, because they no longer affect later
// steps, and the next iteration re-evaluates them.
void GuardTracker::jump_to_node(NodeId target, NodeId entry) {
  std::vector<std::uint32_t>& path = cursor_.jump_targets;
  const auto hash = static_cast<std::uint32_t>(compute_stable_hash(program_.nodes[target].name));
  const auto it = std::ranges::find(path, hash);
  if (target == entry || it != path.end()) {
    path.erase(target == entry ? path.begin() : std::next(it), path.end());
  } else {
    path.push_back(hash);
  }
  close_guards([&](const GuardRecord& guard, GuardExtent extent) {
    return guard.jump_count >= path.size() || extent.kind <= GuardExtent::Kind::block;
  });
}

void GuardTracker::return_from_node(NodeId node) {
  close_guards([&](const GuardRecord& guard, GuardExtent extent) {
    return extent.kind != GuardExtent::Kind::conversation &&
           guard.detour_stack.size() >= cursor_.detour_stack.size() &&
           (NodeId{guard.node_index} == node || guard.state == GuardState::committed);
  });
}

// Closes the guards that end with the conversation. The remaining guards become irreversible,
// because a dialog keeps its cursor for the next conversation, which may be days later.
void GuardTracker::end_conversation() {
  close_guards([](const GuardRecord& /*guard*/, GuardExtent extent) {
    return extent.kind <= GuardExtent::Kind::block;
  });
  std::erase_if(guards_, [](const GuardRecord& guard) {
    return !is_guard_active(guard) || guard.entry_position.has_value();
  });
  for (GuardRecord& guard : guards_) {
    guard.state = GuardState::committed;
    make_irreversible(guard);
  }
  cursor_.skipped_actions.clear();
}

GuardRecord* GuardTracker::find_record(Address address) {
  const auto it = std::ranges::find_if(
      guards_, [&](const GuardRecord& guard) { return get_address(guard) == address; });
  return it == guards_.end() ? nullptr : &*it;
}

// Evaluates `expression` and records its inputs. If `earlier_record` is not null, its RNG state and
// pinned inputs are reused.
GuardRecord GuardTracker::evaluate(const Expression& expression, const GuardRecord* earlier_record,
                                   Evaluator& active_evaluator) {
  GuardRecord guard{.random = earlier_record != nullptr ? earlier_record->random : rng};
  const Random next_rng = std::exchange(rng, guard.random);
  const auto restore_state = [&] {
    inputs_ = nullptr;
    rng = earlier_record != nullptr ? next_rng : rng;
  };

  HEARSAY_CHECK(inputs_ == nullptr);
  inputs_ = &guard.inputs;
  earlier_inputs_ =
      earlier_record != nullptr ? earlier_record->inputs : std::span<const GuardInput>{};
  try {
    guard.result = active_evaluator.evaluate(expression);
  } catch (const ScriptError&) {
    restore_state();
    throw;
  }
  restore_state();
  return guard;
}

GuardRecord GuardTracker::evaluate_at(Address address, const GuardRecord* earlier_record) {
  const bool is_rewound =
      earlier_record == nullptr && rewound_record_ && get_address(*rewound_record_) == address;
  GuardRecord guard =
      is_rewound ? std::exchange(rewound_record_, std::nullopt).value()
                 : evaluate(*get_guard_expression(program_, address), earlier_record, evaluator);
  set_address(guard, address);
  return guard;
}

// Re-evaluates `expression` from `earlier_record`, and returns `std::nullopt` on `ScriptError`. The
// script did not request this evaluation, so the error does not fail the step.
std::optional<GuardRecord> GuardTracker::try_evaluate(const Expression& expression,
                                                      const GuardRecord& earlier_record) {
  try {
    Evaluator separate_evaluator{program_, *this};
    return evaluate(expression, &earlier_record, separate_evaluator);
  } catch (const ScriptError&) {
    return std::nullopt;
  }
}

const GuardInput& GuardTracker::observe_input(GuardInput input) {
  const auto matches = std::bind_front(is_same_input, std::cref(input));
  if (const auto it = std::ranges::find_if(*inputs_, matches); it != inputs_->end()) {
    return *it;
  }
  const auto earlier_input = std::ranges::find_if(earlier_inputs_, matches);
  if (earlier_input != earlier_inputs_.end() && earlier_input->is_pinned) {
    return inputs_->emplace_back(*earlier_input);
  }
  input.value = read_input(input);
  return inputs_->emplace_back(std::move(input));
}

// Returns the current value of `input`, or `std::nullopt` if the variable is unset or the function
// fails or no longer exists.
std::optional<Value> GuardTracker::read_input(const GuardInput& input) {
  if (!input.arguments) {
    const Value* value = host_.find_variable(input.name);
    return value == nullptr ? std::nullopt : std::optional{*value};
  }

  const std::span<const Signature> host_signatures =
      program_.signatures.subspan(get_standard_functions().size());
  const Signature* signature = find_signature(host_signatures, input.name, false);
  const auto has_type = [](const Value& argument, const Parameter& parameter) {
    return convert_value(argument, parameter.type) == argument;
  };
  if (signature == nullptr ||
      !std::ranges::equal(*input.arguments, signature->parameters, has_type)) {
    return std::nullopt;
  }
  auto result = call_host(signature - host_signatures.data(), *input.arguments);
  return result ? std::optional{*std::move(result)} : std::nullopt;
}

// Forwards a call to `host_`. A game-defined command uses `host_.rng`, so the RNG state is copied
// to `host_` and back.
std::expected<Value, ScriptError> GuardTracker::call_host(std::size_t signature_index,
                                                          std::span<const Value> arguments) {
  host_.rng = rng;
  auto result = host_.call(signature_index, arguments);
  rng = host_.rng;
  return result;
}

void GuardTracker::store_record(GuardRecord guard, GuardState state) {
  record_rng_use();
  if (const auto address = get_address(guard)) {
    std::erase_if(guards_, [&](const GuardRecord& existing_guard) {
      return get_address(existing_guard) == address;
    });
  }
  if (guard.inputs.empty()) {
    return;
  }
  if (guards_.size() == max_guard_records) {
    guards_.erase(guards_.begin() + (max_guard_records / 2));
  }
  guard.state = state;
  guard.detour_stack = cursor_.detour_stack;
  guard.jump_count = static_cast<std::uint32_t>(cursor_.jump_targets.size());
  guards_.push_back(std::move(guard));
}

// Makes all guards irreversible if the RNG has advanced, because a rollback would let a player
// retry a random outcome.
void GuardTracker::record_rng_use() {
  if (std::exchange(last_rng_, rng) != rng) {
    std::ranges::for_each(guards_, make_irreversible);
  }
}

}  // namespace hearsay::script
