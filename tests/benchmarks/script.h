#pragma once

#include <json/value.h>

namespace hearsay::bench {

// Measures localized dialogue lines per second, first in the interpreter alone and then in the
// complete simulation, which also produces each step's record changes.
Json::Value run_script_benchmark();

}  // namespace hearsay::bench
