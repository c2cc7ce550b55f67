#pragma once

#include <json/json.h>

#include "shared/core/units.h"

namespace hearsay::bench {

// Measures server load for `window` with `player_count` players spread over a large map with 1,000
// NPCs.
Json::Value run_town_benchmark(int player_count, Time window);

// Measures join and tick times when `player_count` new players, with the map already cached, join
// simultaneously.
Json::Value run_mass_join_benchmark(int player_count);

// Measures server load with `player_count` players before, during and after a period in which other
// threads saturate the server's core.
Json::Value run_overload_benchmark(int player_count);

// Measures server load for `window` with `player_count` players, all within 20 m of one shopkeeper.
Json::Value run_crowd_benchmark(int player_count, Time window);

}  // namespace hearsay::bench
