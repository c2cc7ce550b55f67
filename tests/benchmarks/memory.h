#pragma once

#include <json/json.h>

namespace hearsay::bench {

// Measures the server's memory growth as `player_count` players join. Each character has completed
// all of the sample town's tests.
Json::Value run_memory_benchmark(int player_count);

}  // namespace hearsay::bench
