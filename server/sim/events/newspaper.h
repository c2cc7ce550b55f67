#pragma once

#include "server/sim/interaction/panels.h"

namespace hearsay::sim {

// The handler of the newspaper panel. Each day's edition lists the events of the previous day.
extern const PanelHandler newspaper_panel_handler;

// Returns the key of the list that holds the newspaper events of `day`. The keys are reused
// cyclically, so the list may still hold the events of an earlier day.
EventListKey get_newspaper_list_key(std::int64_t day);

}  // namespace hearsay::sim
