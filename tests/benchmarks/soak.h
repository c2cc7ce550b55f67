#pragma once

#include <json/value.h>

#include "shared/core/units.h"

namespace hearsay::bench {

// Runs `player_count` reconnecting bots in the sample town for `duration`, with periodic reloads
// and backups. Then replays every recording and restores every backup. Throws if any step fails.
Json::Value run_soak_benchmark(int player_count, Time duration);

}  // namespace hearsay::bench
