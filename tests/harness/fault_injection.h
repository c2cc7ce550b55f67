#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/sim/step.h"

namespace hearsay::test {

struct FaultInjectionResult {
  std::vector<std::string> violations;  // One message for each violated invariant.
  SortedMap<std::string, int> event_counts;
};

// Runs the production server, store and clients on a simulated clock and network, with packet loss,
// latency, reordering between channels, disconnects, slow and failing commits, crashes and reloads.
// The run is deterministic for a given `seed`. A test can inject a bug through `step`.
FaultInjectionResult run_fault_injection(
    std::uint64_t seed, const std::function<decltype(sim::step)>& step = sim::step);

}  // namespace hearsay::test
