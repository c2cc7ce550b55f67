#pragma once

#include <json/value.h>

#include "shared/core/units.h"

namespace hearsay::bench {

// Starts a server on loopback and runs 100 well-behaved bots in the sample town for `duration`.
// Meanwhile the server receives malformed datagrams, half-open connections, oversized fragments and
// request floods from joined clients.
Json::Value run_flood_benchmark(Time duration);

}  // namespace hearsay::bench
