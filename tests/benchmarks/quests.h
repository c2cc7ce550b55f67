#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Compares the time per press in a world with many quests and in one with few.
Json::Value run_quest_benchmark();

}  // namespace hearsay::bench
