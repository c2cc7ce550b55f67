#pragma once

#include <json/json.h>

#include "shared/core/units.h"

namespace hearsay::bench {

// Measures tick time, database size and memory over seven days of `day_length`, with and without
// gossip.
Json::Value run_gossip_benchmark(Ticks day_length);

}  // namespace hearsay::bench
