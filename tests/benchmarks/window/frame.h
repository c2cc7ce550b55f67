#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Measures the frame time for drawing 200 players in the sample town.
Json::Value run_frame_benchmark();

}  // namespace hearsay::bench
