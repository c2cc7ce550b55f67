#include "client/sdl/world/world_presenter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/sdl/world/debug_overlay.h"

namespace hearsay::sdl {

bool WorldPresenter::update(client::WorldConnection& connection, Time elapsed) {
  render_bodies_ = facing_controller_.update_render_bodies(connection, elapsed);
  const SDL_Point size_in_pixels = widgets_.canvas.get_size_in_pixels();
  const Viewport previous_viewport = std::exchange(
      viewport_, camera_.update(connection, {size_in_pixels.x, size_in_pixels.y}, elapsed));
  widgets_.texture_cache.is_zoom_steady =
      previous_viewport.pixels_per_metre_x == viewport_.pixels_per_metre_x;
  return previous_viewport.get_visible_area() != viewport_.get_visible_area() ||
         std::ranges::any_of(render_bodies_, [&](const client::RenderBody& render_body) {
           return is_visibly_moving(render_body);
         });
}

// Returns whether `render_body` is on screen and needs the full frame rate. Work animations, idle
// animations and rain are excluded, because the idle frame rate is sufficient for them.
bool WorldPresenter::is_visibly_moving(const client::RenderBody& render_body) const {
  const bool is_animating = render_body.pose.movement.speed_per_tick != 0 ||
                            render_body.height > 0 || render_body.is_flashing ||
                            render_body.is_striking;
  return is_animating && intersects(viewport_.get_visible_area(),
                                    make_centred_box(render_body.pose.position, 2 * metre));
}

void WorldPresenter::draw(client::WorldConnection& connection, Time now) {
  Canvas& canvas = widgets_.canvas;
  canvas.scale = 1;
  world_renderer_.draw(connection, render_bodies_, viewport_, now);
  if (shows_debug_overlay_) {
    draw_debug_overlay(
        canvas, widgets_.text_renderer, connection.get_map(), viewport_,
        [&](const MapEntity& map_entity) {
          return client::resolve_entity_view(connection.get_view(), map_entity).is_removed
                     ? std::nullopt
                     : connection.get_body_sampler().find_position(map_entity.name);
        });
  }
}

}  // namespace hearsay::sdl
