#pragma once

// Records the effects of a conversation after a guard, so that a conflict can roll back those
// effects.

#include "server/script/interpreter/host.h"

namespace hearsay::script {

// The maximum number of compensating commands per guard. A guard that exceeds this limit becomes
// irreversible.
inline constexpr std::size_t max_compensations = 32;

// Marks `guard` as irreversible and discards its undo records, except for the writes in a block
// that has ended.
void make_irreversible(GuardRecord& guard);

// Records `write` in `guard`. A write to a world variable makes `guard` irreversible, because other
// players may have read the new value.
void record_write(GuardRecord& guard, const VariableWrite& write);

// Returns whether the command with `signature` may grant a reward or charge a cost.
bool is_exchange(const Signature& signature);

// Records in `guard` that the command with `signature` has run with `arguments`.
void record_command(GuardRecord& guard, const Signature& signature,
                    std::span<const Value> arguments);

// Returns whether running `action` a second time has no further effect.
bool is_idempotent(const Program& program, const Expression& action);

// Returns whether `guard.effects` is reversible and none of its writes has been overwritten in
// `host`.
bool can_roll_back(const GuardRecord& guard, Host& host);

// Reverts the reversible part of `guard.effects` through `host`, and updates the older guards in
// `cursor`. The actions that are not reverted are added to `cursor.skipped_actions`.
void roll_back(const Program& program, const GuardRecord& guard, ScriptCursor& cursor, Host& host);

}  // namespace hearsay::script
