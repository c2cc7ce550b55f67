#pragma once

#include "client/core/viewport.h"
#include "client/core/world_connection.h"
#include "client/sdl/platform/texture_cache.h"

namespace hearsay::sdl {

// Draws the prop that `render_body` holds and the particles that its action point emits. Does
// nothing if `render_body` is not at an action point.
void draw_prop_and_particles(Canvas& canvas, TextureCache& texture_cache,
                             const client::RenderBody& render_body,
                             const client::Viewport& viewport);

}  // namespace hearsay::sdl
