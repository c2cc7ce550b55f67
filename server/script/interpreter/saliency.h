#pragma once

#include "server/script/interpreter/guard_tracker.h"

namespace hearsay::script {

// The maximum number of candidates with a false condition that one selection records as guards.
// Further candidates are not recorded.
inline constexpr std::size_t max_rejected_candidates = 16;

// Returns the candidate of `group` that the host's strategy selects from those whose conditions are
// true, or null if there is none. Records the conditions that led to that selection in `guards`.
const Candidate* select_candidate(const Select& group, GuardTracker& guards);

}  // namespace hearsay::script
