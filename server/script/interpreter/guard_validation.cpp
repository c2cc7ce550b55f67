// Implements the members of `GuardTracker` that validate saved guards and rewind on a conflict.

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "server/script/analysis/guard_analysis.h"
#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/guard_effects.h"
#include "server/script/interpreter/guard_tracker.h"
#include "server/script/program/fingerprints.h"
#include "server/script/program/statement_lookup.h"
#include "server/script/program/values.h"

namespace hearsay::script {
namespace {

constexpr std::uint32_t missing_index = std::numeric_limits<std::uint32_t>::max();

// Returns whether `a` and `b` are equivalent results of the guard at `address`. An assignment or a
// computed jump is compared by value, and a condition by truth value.
bool has_same_result(const Program& program, std::optional<Address> address, const Value& a,
                     const Value& b) {
  const bool compares_by_value =
      address && (std::holds_alternative<ExpressionStatement>(program[*address].action) ||
                  std::holds_alternative<Jump>(program[*address].action));
  return compares_by_value ? a == b : to_boolean(a) == to_boolean(b);
}

// Returns every statement from which the script at `cursor` can continue.
std::vector<Address> list_continuations(const Program& program, NodeId entry,
                                        const ScriptCursor& cursor) {
  std::vector<Address> starts;
  if (const auto match = resolve_statement_reference(program, entry, cursor.current_statement)) {
    starts.push_back(match->address);
  }
  for (const StatementReference& detour : cursor.detour_stack) {
    if (const auto match = resolve_statement_reference(program, entry, detour)) {
      const bool is_detour = std::holds_alternative<Jump>(program[match->address].action);
      starts.push_back(is_detour ? get_next_address(match->address) : match->address);
    }
  }
  if (cursor.nested_call) {
    if (const auto nested_script = program.scripts.find(cursor.nested_call->name);
        nested_script != program.scripts.end()) {
      starts.push_back({nested_script->second});
    }
  }
  return starts;
}

}  // namespace

void GuardTracker::set_address(GuardRecord& guard, Address address) const {
  guard.node = program_.nodes[address.node].name;
  guard.fingerprints = program_[address].fingerprints;
  guard.node_index = std::to_underlying(address.node);
  guard.statement_index = address.index;
}

std::optional<Address> GuardTracker::get_address(const GuardRecord& guard) {
  if (guard.entry_position || guard.statement_index == missing_index) {
    return std::nullopt;
  }
  return Address{NodeId{guard.node_index}, guard.statement_index};
}

// Updates the address in `guard` to that of the guard's statement, which a script edit may have
// moved. If the statement was removed, sets `guard.statement_index` to `missing_index`.
void GuardTracker::locate_guard(GuardRecord& guard) const {
  const Address hint{NodeId{guard.node_index}, guard.statement_index};
  std::optional<Address> address;
  if (program_.nodes.has_id(hint.node) &&
      hint.index < program_.nodes[hint.node].statements.size() &&
      program_[hint].fingerprints[0] == guard.fingerprints[0] &&
      program_.nodes[hint.node].name == guard.node) {
    address = hint;
  } else if (const auto node = program_.nodes_by_name.find(guard.node);
             node != program_.nodes_by_name.end()) {
    for (std::size_t level = 0; !address && level < guard.fingerprints.size(); ++level) {
      address = find_by_fingerprint(program_, node->second, guard.fingerprints, level);
    }
  }

  guard.statement_index = missing_index;
  if (address && get_guard_expression(program_, *address) != nullptr) {
    set_address(guard, *address);
  }
}

// Converts `cursor_.legacy_guards` to guard records. Release 0.1.0 saved the id of each enclosing
// branch, innermost first, with the bits inverted if the condition was false.
void GuardTracker::convert_legacy_guards() {
  const auto node = program_.nodes_by_name.find(cursor_.current_statement.node);
  for (const std::vector<LineId> keys = std::exchange(cursor_.legacy_guards, {});
       const LineId key : keys | std::views::reverse) {
    if (node == program_.nodes_by_name.end()) {
      return;
    }
    const auto true_branch_address = find_statement(program_, node->second, key);
    const auto address = true_branch_address ? true_branch_address
                                             : find_statement(program_, node->second,
                                                              LineId{~std::to_underlying(key)});
    const Expression* condition = address ? get_guard_expression(program_, *address) : nullptr;
    if (condition == nullptr) {
      continue;
    }

    // A candidate's condition reads its once flag, which this conversation has already set, so the
    // flag is pinned as unset.
    GuardRecord earlier_record;
    for_each_expression(*condition, [&](const Expression& expression) {
      if (to_text(expression.value).starts_with(OnceFlags::prefix)) {
        earlier_record.inputs.push_back({.name = to_text(expression.value), .is_pinned = true});
      }
    });
    GuardRecord guard = try_evaluate(*condition, earlier_record).value_or(GuardRecord{});
    set_address(guard, *address);
    guard.result = true_branch_address.has_value();
    for (GuardInput& input : guard.inputs) {
      // The original `input.value` is unknown, so validation must re-evaluate the guard.
      input.value.reset();
    }
    make_irreversible(guard);
    store_record(std::move(guard), GuardRecord::State::strict);
  }
}

// Returns whether the script can write one of `changed_inputs` without testing that input again, in
// which case only `guard` prevents a conflicting write. Returns false for a data source that no
// later guard tests.
bool GuardTracker::is_claim_lost(const GuardRecord& guard,
                                 std::span<GuardInput* const> changed_inputs, NodeId entry) const {
  const auto address = get_address(guard);
  if (guard.state == GuardRecord::State::data_source && address &&
      !is_tested_later(program_, *address)) {
    return false;
  }
  const std::vector<Address> starts = list_continuations(program_, entry, cursor_);
  return std::ranges::any_of(changed_inputs, [&](const GuardInput* input) {
    return can_write_untested(program_, *input, starts);
  });
}

std::optional<GuardTracker::Conflict> GuardTracker::find_conflict(NodeId entry) {
  if (!cursor_.legacy_guards.empty()) {
    convert_legacy_guards();
  }

  for (std::size_t index = 0; index < guards_.size(); ++index) {
    GuardRecord& guard = guards_[index];
    std::vector<GuardInput*> changed_inputs;
    for (GuardInput& input : guard.inputs) {
      if (guard.state != GuardRecord::State::offered && !input.is_pinned &&
          read_input(input) != input.value) {
        changed_inputs.push_back(&input);
      }
    }
    if (changed_inputs.empty()) {
      continue;
    }

    const auto address = get_address(guard);
    const Expression* expression = address ? get_guard_expression(program_, *address) : nullptr;
    expression = guard.entry_position ? entry_condition_ : expression;
    auto new_record = expression != nullptr ? try_evaluate(*expression, guard) : std::nullopt;
    if (new_record && has_same_result(program_, address, new_record->result, guard.result)) {
      std::erase_if(guard.inputs, [](const GuardInput& input) { return !input.is_pinned; });
      std::ranges::copy_if(new_record->inputs, std::back_inserter(guard.inputs),
                           [](const GuardInput& input) { return !input.is_pinned; });
    } else if ((new_record && guard.state == GuardRecord::State::strict) ||
               is_claim_lost(guard, changed_inputs, entry)) {
      return Conflict{index, std::move(new_record)};
    } else {
      // `changed_inputs` cause no conflict, so they are pinned. The guard's other inputs are still
      // validated.
      std::ranges::for_each(changed_inputs, [](GuardInput* input) { input->is_pinned = true; });
    }
  }
  return std::nullopt;
}

std::optional<Address> GuardTracker::rewind(Conflict conflict, NodeId entry) {
  const GuardRecord guard = guards_.at(conflict.index);
  if (guard.entry_position && !can_roll_back(guard, host_)) {
    return std::nullopt;
  }

  guards_.resize(conflict.index);
  roll_back(program_, guard, cursor_, host_);
  cursor_.detour_stack = guard.detour_stack;
  cursor_.jump_targets.resize(std::min<std::size_t>(guard.jump_count, cursor_.jump_targets.size()));
  cursor_.nested_call.reset();
  if (guard.entry_position) {
    cursor_.current_statement = *guard.entry_position;
    return std::nullopt;
  }

  const auto address = get_address(guard);
  if (!address || !conflict.replacement) {
    cursor_ = {.played_scripts = cursor_.played_scripts,
               .skipped_actions = cursor_.skipped_actions};
    return Address{entry};
  }

  rewound_record_ = std::move(conflict.replacement);
  set_address(*rewound_record_, *address);

  // Unpins each input that the rollback has restored, because the input no longer holds a write of
  // this conversation.
  const auto unpin_restored_inputs = [&](GuardRecord& remaining_guard) {
    for (GuardInput& input : remaining_guard.inputs) {
      const auto current_value = read_input(input);
      const bool is_restored =
          current_value == input.value ||
          (!input.value && std::ranges::any_of(guard.effects.writes, [&](const auto& write) {
            return write.name == input.name && write.old_value == current_value;
          }));
      if (is_restored) {
        input = {input.name, input.arguments, current_value};
      }
    }
  };
  std::ranges::for_each(guards_, unpin_restored_inputs);
  unpin_restored_inputs(*rewound_record_);
  return get_rewind_address(program_, *address);
}

void GuardTracker::pin_own_writes() {
  record_rng_use();
  for (GuardRecord& guard : guards_) {
    if (guard.state == GuardRecord::State::offered) {
      guard.effects = {};
      continue;
    }
    for (GuardInput& input : guard.inputs) {
      input.is_pinned = input.is_pinned || read_input(input) != input.value;
    }
  }

  // Removes the trailing guards whose inputs are all pinned. Such a guard can conflict only if a
  // rewind to a later guard unpins an input.
  while (!guards_.empty() && guards_.back().state != GuardRecord::State::offered &&
         std::ranges::all_of(guards_.back().inputs, &GuardInput::is_pinned)) {
    guards_.pop_back();
  }
}

}  // namespace hearsay::script
