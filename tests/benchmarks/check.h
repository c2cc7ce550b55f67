#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Measures the run time of `hearsay` commands on a world with `line_count` lines of dialogue (half
// Yarn, half dialog JSON) and `line_count` saved players.
Json::Value run_check_benchmark(int line_count);

}  // namespace hearsay::bench
