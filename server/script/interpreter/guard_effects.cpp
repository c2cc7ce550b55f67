#include "server/script/interpreter/guard_effects.h"

#include <algorithm>
#include <ranges>

#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/standard_functions.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"

namespace hearsay::script {
namespace {

bool is_still_current(const VariableWrite& write, Host& host) {
  const Value* value = host.find_variable(write.name);
  return value != nullptr && *value == write.new_value;
}

void run_compensation(const Program& program, const CommandCall& call, Host& host) {
  const Signature* signature = find_signature(program.signatures, call.name, true);
  if (signature == nullptr || signature->parameters.size() != call.arguments.size()) {
    throw_script_error(
        "the saved command " + quote_string(call.name) +
        " does not exist with this number of arguments, so the rollback cannot run it");
  }
  Expression command{.kind = Expression::Kind::call,
                     .command = static_cast<CommandId>(signature - program.signatures.data())};
  std::ranges::transform(call.arguments, std::back_inserter(command.operands), make_constant);
  Evaluator{program, host}.evaluate(command);
}

}  // namespace

void make_irreversible(GuardRecord& guard) {
  GuardEffects& effects = guard.effects;
  effects.is_reversible = false;
  effects.compensations.clear();
  effects.writes.resize(std::min<std::size_t>(effects.block_write_count, effects.writes.size()));
}

void record_write(GuardRecord& guard, const VariableWrite& write) {
  std::vector<VariableWrite>& writes = guard.effects.writes;
  if (!guard.effects.is_reversible) {
    return;
  }
  if (get_variable_scope(write.name) == Scope::world) {
    make_irreversible(guard);
  } else if (const auto earlier_write = std::ranges::find(writes, write.name, &VariableWrite::name);
             earlier_write != writes.end()) {
    earlier_write->new_value = write.new_value;
  } else {
    writes.push_back(write);
  }
}

bool is_exchange(const Signature& signature) {
  return signature.trait == Trait::gives_reward || signature.trait == Trait::has_cost ||
         signature.trait == Trait::opaque;
}

void record_command(GuardRecord& guard, const Signature& signature,
                    std::span<const Value> arguments) {
  if (is_exchange(signature) && guard.state == GuardRecord::State::strict) {
    guard.state = GuardRecord::State::committed;
  }
  if (signature.trait == Trait::cosmetic || !guard.effects.is_reversible) {
    return;
  }
  if (signature.inverse.empty() || guard.effects.compensations.size() == max_compensations) {
    make_irreversible(guard);
  } else {
    guard.effects.compensations.push_back(
        {signature.inverse, {arguments.begin(), arguments.end()}});
  }
}

bool is_idempotent(const Program& program, const Expression& action) {
  if (action.kind != Expression::Kind::assign) {
    const Trait trait = get_trait(action, program);
    return action.kind != Expression::Kind::call || trait == Trait::cosmetic ||
           trait == Trait::suspends;
  }
  bool reads_itself = false;
  for_each_expression(action.operands[0], [&](const Expression& expression) {
    reads_itself = reads_itself || (expression.kind == Expression::Kind::variable &&
                                    expression.value == action.value);
  });
  return !reads_itself && !uses_rng(action.operands[0], program);
}

bool can_roll_back(const GuardRecord& guard, Host& host) {
  return guard.effects.is_reversible &&
         std::ranges::all_of(guard.effects.writes, [&](const VariableWrite& write) {
           return is_still_current(write, host);
         });
}

void roll_back(const Program& program, const GuardRecord& guard, ScriptCursor& cursor, Host& host) {
  GuardRecord reverted_guard = guard;
  if (!can_roll_back(guard, host)) {
    make_irreversible(reverted_guard);
    std::ranges::copy(std::exchange(reverted_guard.effects.action_keys, {}),
                      std::back_inserter(cursor.skipped_actions));
  }
  const GuardEffects& effects = reverted_guard.effects;

  for (const CommandCall& call : effects.compensations | std::views::reverse) {
    run_compensation(program, call, host);
  }
  for (const VariableWrite& write : effects.writes) {
    if (is_still_current(write, host)) {
      host.set_variable(write.name, write.old_value);
      for (GuardRecord& older_guard : cursor.guard_records) {
        record_write(older_guard, {write.name, write.new_value, write.old_value});
      }
    }
  }

  // The undo records of each older guard end with the same effects. Remove these records, so that a
  // later rollback does not revert or skip the effects again.
  for (GuardRecord& older_guard : cursor.guard_records) {
    std::vector<CommandCall>& calls = older_guard.effects.compensations;
    calls.resize(calls.size() - std::min(calls.size(), effects.compensations.size()));
    std::erase_if(older_guard.effects.action_keys, [&](std::uint32_t key) {
      return std::ranges::count(effects.action_keys, key) > 0;
    });
  }
}

}  // namespace hearsay::script
