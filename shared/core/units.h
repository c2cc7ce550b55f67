#pragma once

#include <chrono>
#include <cstdint>

namespace hearsay {

using Millimetres = std::int32_t;
// One metre, which is also the side length of a tile.
inline constexpr Millimetres metre = 1000;

// Simulation time is counted in ticks, either as a duration or since the server started.
inline constexpr int ticks_per_second = 20;
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, ticks_per_second>>;

// Real time on a monotonic clock. The simulation never reads the clock, and most other code
// receives the time as a parameter.
using Time = std::chrono::microseconds;

// A number of items.
using ItemCount = std::int32_t;

using namespace std::chrono_literals;

}  // namespace hearsay
