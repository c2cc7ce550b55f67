#pragma once

#include <json/json.h>

#include "tests/harness/test_world.h"

namespace hearsay::bench {

// Returns a world with walls and `npc_count` NPCs that work by day and sleep at night. Its map is
// named "field".
test::TestWorld make_routine_world(int npc_count, Ticks day_length);

// Measures tick times while `npc_count` NPCs follow their routines from day into night.
Json::Value run_npc_benchmark(int npc_count);

}  // namespace hearsay::bench
