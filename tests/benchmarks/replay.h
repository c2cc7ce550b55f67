#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Records an hour of eight bots in the sample town, and measures the speed of an exact replay and
// of a transcript replay.
Json::Value run_replay_benchmark();

}  // namespace hearsay::bench
