#include "client/sdl/app/map_export.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "client/sdl/world/body_renderer.h"
#include "client/sdl/world/debug_overlay.h"
#include "client/sdl/world/map_renderer.h"
#include "client/sdl/world/props.h"
#include "protocol/codec/messages.h"
#include "shared/core/clock.h"
#include "shared/core/files.h"

namespace hearsay::sdl {

namespace {

// Draws the first and last poses of the enter animation of `action_point`. The first pose is offset
// horizontally, so that both are visible.
void draw_action_point_poses(Canvas& canvas, TextureCache& texture_cache,
                             BodyRenderer& body_renderer, const ClientMap& map,
                             const MapEntity& action_point, const Viewport& viewport) {
  const auto enter_animation = std::ranges::find(
      map.animations, action_point.properties.get_string("enter"), &Animation::name);
  if (enter_animation == map.animations.end()) {
    return;
  }

  for (const bool is_last : {false, true}) {
    const client::RenderBody render_body{
        .map_entity = &action_point,
        .pose = {action_point.position - Point{is_last ? 0 : 400, 0},
                 {get_facing_property(action_point.properties)}},
        .animation_frame = client::compute_animation_frame(
            {AnimationState::Phase::entering}, *enter_animation, &action_point,
            is_last ? enter_animation->duration : Ticks{})};
    body_renderer.draw(render_body, viewport, {}, is_last ? 255 : 110);
    draw_prop_and_particles(canvas, texture_cache, render_body, viewport);
  }
}

}  // namespace

void export_map_preview(const std::filesystem::path& map_file, client::Profile& profile,
                        const std::filesystem::path& output_file) {
  const auto map = protocol::decode_map(read_file(map_file));
  if (!map) {
    throw std::runtime_error{map_file.string() + " is not a compiled map"};
  }

  const double pixels_per_metre_x =
      std::min(48.0, 8192.0 / std::max(map->get_width(), map->get_height()));
  const double pixels_per_metre_y =
      pixels_per_metre_x * std::min(1.0 * map->tile_height / map->tile_width, 2.0);
  const Point size{static_cast<int>(map->get_width() * pixels_per_metre_x),
                   static_cast<int>(map->get_height() * pixels_per_metre_y) + 1};
  const Viewport viewport{map->get_width() / 2.0, map->get_height() / 2.0, pixels_per_metre_x,
                          pixels_per_metre_y, size};
  Canvas canvas{size};
  TextureCache texture_cache{canvas, profile};
  TextRenderer text_renderer{canvas};
  BodyRenderer body_renderer{canvas, texture_cache};
  texture_cache.set_theme(map->theme);

  canvas.clear(default_background_colour);
  MapRenderer map_renderer{
      texture_cache, *map, viewport, {}, [](const Prop& prop) { return prop; }};
  map_renderer.has_parallax = false;
  map_renderer.draw({}, [] {});
  for (const MapEntity& map_entity : map->map_entities) {
    if (map_entity.body && !map_entity.is_from_other_map && !map_entity.has_prop) {
      body_renderer.draw({.map_entity = &map_entity, .pose = {map_entity.position}}, viewport, {});
    }
    draw_action_point_poses(canvas, texture_cache, body_renderer, *map, map_entity, viewport);
  }
  draw_debug_overlay(canvas, text_renderer, *map, viewport, [](const MapEntity& map_entity) {
    return map_entity.is_removed || map_entity.is_from_other_map
               ? std::nullopt
               : std::optional{map_entity.position};
  });
  canvas.save_png(output_file);
}

void export_map_image(client::Client& client, client::Profile& profile,
                      const std::filesystem::path& output_file) {
  while (client.get_connection() == nullptr) {
    if (client.get_state() == client::Client::State::rejected) {
      throw std::runtime_error{client.get_status_text()};
    }
    std::this_thread::sleep_for(2ms);
    client.update(read_clock());
  }

  const ClientMap& map = client.get_connection()->get_map();
  const Point size{map.get_width() * map.tile_width, map.get_height() * map.tile_height};
  Canvas canvas{size};
  TextureCache texture_cache{canvas, profile};
  const Viewport viewport{map.get_width() / 2.0, map.get_height() / 2.0, 1.0 * map.tile_width,
                          1.0 * map.tile_height, size};

  MapRenderer map_renderer{texture_cache, map, viewport, {}, [](const Prop& prop) { return prop; }};
  map_renderer.has_parallax = false;
  map_renderer.draw({}, [] {});
  canvas.save_png(output_file);
}

}  // namespace hearsay::sdl
