#include "client/core/camera.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

#include "shared/spatial/polygon.h"

namespace hearsay::client {
namespace {

constexpr double default_view_height_metres = 15;
constexpr double default_conversation_zoom = 1.33;
constexpr double zoom_step = 1.25;

// Clamps `centre` so that the view stays inside the map, or centres a map that is smaller than the
// view.
double clamp_centre_to_map(double centre, double visible_extent, int map_extent) {
  return map_extent <= visible_extent
             ? map_extent / 2.0
             : std::clamp(centre, visible_extent / 2, map_extent - (visible_extent / 2));
}

// Converts millimetres to metres, or any other property from thousandths to units.
double convert_from_thousandths(std::int32_t thousandths) {
  return thousandths / double{metre};
}

}  // namespace

void Camera::handle_cue(std::string_view cue, WorldConnection& connection) {
  constexpr std::string_view zoom_to_prefix = "zoomto ";
  if (cue == "zoomin" || cue == "zoomout") {
    zoom_steps_ = std::clamp(zoom_steps_ + (cue == "zoomin" ? 1 : -1), -2, 3);
    focus_point_ = cue == "zoomout" ? std::nullopt : focus_point_;
  } else if (const MapEntity* map_entity = cue.starts_with(zoom_to_prefix)
                                               ? connection.get_entity_index().find_map_entity(
                                                     cue.substr(zoom_to_prefix.size()))
                                               : nullptr) {
    focus_point_ = connection.get_body_sampler().get_position(*map_entity);
  }
}

Viewport Camera::update(WorldConnection& connection, Point screen_size, Time elapsed) {
  if (std::exchange(map_entry_number_, connection.get_map_entry().arrival_sequence) !=
      connection.get_map_entry().arrival_sequence) {
    zone_override_ = conversation_override_ = {};
  }

  const ClientMap& map = connection.get_map();
  const double pixels_per_metre_x = std::max(screen_size.y / default_view_height_metres,
                                             screen_size.x / (2.4 * default_view_height_metres));
  const double pixels_per_metre_y = pixels_per_metre_x * map.tile_height / map.tile_width;
  const Point player_position = connection.get_body_sampler().get_local_body().pose.position;
  const double elapsed_seconds = std::chrono::duration<double>{elapsed}.count();

  Shot shot{clamp_centre_to_map(convert_from_thousandths(player_position.x),
                                screen_size.x / pixels_per_metre_x, map.get_width()),
            clamp_centre_to_map(convert_from_thousandths(player_position.y),
                                screen_size.y / pixels_per_metre_y, map.get_height())};
  shot = zone_override_.blend_over(shot,
                                   find_zone_shot(connection, screen_size.x / pixels_per_metre_x,
                                                  screen_size.y / pixels_per_metre_y),
                                   elapsed_seconds, map.theme.transitions);
  shot = conversation_override_.blend_over(shot, find_conversation_shot(connection),
                                           elapsed_seconds, map.theme.transitions);
  return {shot.x, shot.y, pixels_per_metre_x * shot.zoom, pixels_per_metre_y * shot.zoom,
          screen_size};
}

Camera::Shot Camera::ShotOverride::blend_over(const Shot& base_shot,
                                              const std::optional<Shot>& target_shot,
                                              double elapsed_seconds,
                                              const TransitionSettings& transitions) {
  const std::chrono::duration<double> blend_duration =
      target_shot ? transitions.blend_in_duration : -transitions.blend_out_duration;
  if (target_shot) {
    shot = blend_weight == 0
               ? *target_shot
               : interpolate_shots(shot, *target_shot, std::min(elapsed_seconds * 6, 1.0));
  }
  blend_weight = std::clamp(blend_weight + (elapsed_seconds / blend_duration.count()), 0.0, 1.0);
  return interpolate_shots(base_shot, shot, blend_weight * blend_weight * (3 - (2 * blend_weight)));
}

Camera::Shot Camera::interpolate_shots(const Shot& from, const Shot& to, double fraction) {
  return {std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction),
          std::lerp(from.zoom, to.zoom, fraction)};
}

std::optional<Camera::Shot> Camera::find_zone_shot(WorldConnection& connection,
                                                   double view_width_metres,
                                                   double view_height_metres) {
  const Point player_position = connection.get_body_sampler().get_local_body().pose.position;
  std::optional<Shot> shot;
  double max_fit_zoom = 0;

  for (const MapEntity& zone : connection.get_map().map_entities) {
    if (zone.kind != "camera" || !is_in_zone(zone, player_position)) {
      continue;
    }
    const Point size = zone.area.max_corner - zone.area.min_corner;
    const double fit_zoom = std::min(view_width_metres / convert_from_thousandths(size.x),
                                     view_height_metres / convert_from_thousandths(size.y));
    if (fit_zoom > max_fit_zoom) {
      max_fit_zoom = fit_zoom;
      shot = {convert_from_thousandths(zone.position.x), convert_from_thousandths(zone.position.y),
              std::clamp(fit_zoom * convert_from_thousandths(zone.properties.get_number("zoom")),
                         0.1, 8.0)};
    }
  }
  return shot;
}

std::optional<Camera::Shot> Camera::find_conversation_shot(WorldConnection& connection) {
  const MapEntity* partner = connection.get_entity_index().get_conversation_partner();
  if (partner == nullptr) {
    focus_point_.reset();
    zoom_steps_ = 0;
    return std::nullopt;
  }

  const EntityProperties& properties = partner->properties;
  if (partner->body && !properties.get_flag("camera") && !focus_point_ && zoom_steps_ == 0) {
    return std::nullopt;
  }

  // The two speakers are framed below the centre, which leaves space for the dialogue box above
  // them.
  const Point midpoint = focus_point_.value_or(
      interpolate_point(connection.get_body_sampler().get_local_body().pose.position,
                        connection.get_body_sampler().get_position(*partner), 1, 2));
  const double base_zoom =
      partner->body
          ? std::clamp(convert_from_thousandths(properties.get_number("camera_zoom")), 0.25, 8.0)
          : default_conversation_zoom;
  const double zoom = base_zoom * std::pow(zoom_step, zoom_steps_);
  return Shot{convert_from_thousandths(midpoint.x) +
                  convert_from_thousandths(properties.get_number("camera_x")),
              convert_from_thousandths(midpoint.y) +
                  convert_from_thousandths(properties.get_number("camera_y")) - (2 / zoom),
              zoom};
}

}  // namespace hearsay::client
