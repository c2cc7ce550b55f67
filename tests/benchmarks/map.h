#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Measures the load, join and tick times for a square map that is `side_tiles` wide.
Json::Value run_map_benchmark(int side_tiles);

}  // namespace hearsay::bench
