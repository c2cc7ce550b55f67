#pragma once

// The interpreter for both dialog and Yarn scripts. Each call runs from an answer to the next step,
// and all state between calls is in the `ScriptCursor`, so a script can be saved at any step.

#include <expected>
#include <optional>

#include "server/script/interpreter/host.h"

namespace hearsay::script {

// The maximum number of statements that one step executes. A step that exceeds this limit,
// `max_detours` or `max_wait_duration` fails.
inline constexpr int max_statements_per_step = 10'000;
inline constexpr std::size_t max_detours = 32;  // The maximum nesting depth of detours.
inline constexpr Ticks max_wait_duration = 60s;

// The state of the conversation after a step.
struct RunResult {
  // If true, the step in the cursor awaits an answer. If false, the conversation has ended.
  bool is_open = false;
  // The duration of the wait that suspended the script, if any. If set, no line is displayed, and
  // the caller resumes the script after this duration.
  std::optional<Ticks> wait_duration;
  // True if the script restarted because a script edit invalidated the saved cursor.
  bool was_restarted = false;
};

// `resume_script` and `answer_step` first validate the guards in `cursor`, and also stop after a
// command that sets `host.nested_call`. `entry` is the script's first node. `entry_condition`,
// which may be null, is the condition under which the script's entity is available. Both return a
// `ScriptError` if the step is rejected or fails.

// Starts a conversation from the position saved in `cursor`, and runs the script to the next step.
std::expected<RunResult, ScriptError> resume_script(const Program& program, NodeId entry,
                                                    ScriptCursor& cursor, Host& host,
                                                    const Expression* entry_condition = nullptr);

// Answers the displayed step, and runs the script to the next step. `option_index` must be set if
// and only if the step has options. After a script edit, `resume_script` must be called first.
std::expected<RunResult, ScriptError> answer_step(const Program& program, NodeId entry,
                                                  ScriptCursor& cursor, Host& host,
                                                  std::optional<std::size_t> option_index,
                                                  const Expression* entry_condition = nullptr);

// Returns whether a guard of a script that is suspended in a nested call is in conflict. If so, the
// nested call must not continue, and `resume_script` rewinds the script.
bool has_guard_conflict(const Program& program, NodeId entry, ScriptCursor& cursor, Host& host,
                        const Expression* entry_condition);

// Updates the guards in `cursor` with the effects of the current step that occurred outside the
// script: in a nested call, or deferred until the commit.
void record_external_effects(const Program& program, ScriptCursor& cursor, Host& host);

}  // namespace hearsay::script
