#pragma once

// Builds the line and options that a dialogue step displays.

#include "server/script/interpreter/guard_tracker.h"

namespace hearsay::script {

// Returns whether the condition of the line at `address` is true. `previous_step` is the last
// displayed version of the step if the player is resuming that step, and otherwise null. With a
// non-null `previous_step`, no new random numbers are generated.
bool is_line_enabled(GuardTracker& guards, Address address, const DialogueStep* previous_step);

// Returns the step that consists of the line at `step_start`, which must be enabled, and the
// options that follow it. `previous_step` is as for `is_line_enabled`. Throws `ScriptError` if
// there are more than `max_options` options.
DialogueStep build_dialogue_step(GuardTracker& guards, Address step_start,
                                 const DialogueStep* previous_step);

bool has_enabled_option(const DialogueStep& step);

}  // namespace hearsay::script
