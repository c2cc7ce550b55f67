#pragma once

// Static analysis of a program's guards. A guard is a statement whose result affects the later
// steps of a conversation: a condition, a computed jump, or an assignment that copies other state.

#include <span>

#include "server/script/program/program.h"

namespace hearsay::script {

// Sets `extent` on every statement of `program`, and fills `program.disabled_entities`. Must be
// called after all scripts are compiled.
void analyze_guards(Program& program);

// Returns the condition, computed jump target or assigned value of the statement at `address`, or
// null if the statement has none and so cannot be a guard.
const Expression* get_guard_expression(const Program& program, Address address);

// Returns the address from which execution must restart to evaluate the guard at `address` again.
Address get_rewind_address(const Program& program, Address address);

// Returns whether a script that continues from any of `starts` can write `input` without first
// testing `input` again. If so, only the guard that read `input` prevents a conflicting write.
bool can_write_untested(const Program& program, const GuardInput& input,
                        std::span<const Address> starts);

// Returns whether a script that continues from `start` can reach a command that may grant a reward
// or charge a cost.
bool can_reach_exchange(const Program& program, Address start);

// Returns whether a later guard reads a variable that is assigned by, or in the block of, the guard
// at `address`.
bool is_tested_later(const Program& program, Address address);

}  // namespace hearsay::script
