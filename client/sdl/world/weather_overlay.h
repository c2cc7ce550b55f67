#pragma once

#include <string_view>

#include "client/core/viewport.h"
#include "client/sdl/platform/canvas.h"
#include "shared/core/units.h"

namespace hearsay::sdl {

// Draws the daylight tint for `minute_of_day` and the effects of `weather` over the existing frame.
void draw_weather_overlay(Canvas& canvas, const client::Viewport& viewport, int minute_of_day,
                          std::string_view weather, Time now);

}  // namespace hearsay::sdl
