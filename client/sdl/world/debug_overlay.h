#pragma once

#include <functional>
#include <optional>

#include "client/core/viewport.h"
#include "client/core/world_connection.h"
#include "client/sdl/platform/desktop/text_renderer.h"

namespace hearsay::sdl {

// Draws the collision cells of `map`, and each entity's name, pivot, range and area. An entity is
// skipped if `find_position` returns `std::nullopt` for it.
void draw_debug_overlay(Canvas& canvas, TextRenderer& text_renderer, const ClientMap& map,
                        const client::Viewport& viewport,
                        const std::function<std::optional<Point>(const MapEntity&)>& find_position);

}  // namespace hearsay::sdl
