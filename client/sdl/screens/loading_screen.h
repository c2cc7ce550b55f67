#pragma once

#include "client/core/client.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

// Draws the status text of `client`, and a progress bar during a download. Used while `client` is
// not in the playing state.
void draw_loading_screen(Widgets& widgets, const client::Client& client);

}  // namespace hearsay::sdl
