#include "client/sdl/world/world_renderer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "client/sdl/world/props.h"
#include "client/sdl/world/weather_overlay.h"
#include "shared/spatial/polygon.h"

namespace hearsay::sdl {
namespace {

constexpr Millimetres icon_radius = 375;

bool has_tiled_icon(const MapEntity& map_entity) {
  return map_entity.barrier || map_entity.kind == "hazard";
}

}  // namespace

void WorldRenderer::draw(client::WorldConnection& connection,
                         std::span<const client::RenderBody> render_bodies,
                         const Viewport& viewport, Time now) {
  const ClientMap& map = connection.get_map();
  const FrameContext context{connection, render_bodies, viewport, now};

  canvas_.fill_rect(
      to_rect(viewport.to_screen(Box{{}, {map.get_width() * metre, map.get_height() * metre}})),
      map.background.value_or(default_background_colour));

  DepthSortedDraws sorted_draws;
  add_icons(context, sorted_draws);
  for (const client::RenderBody& render_body : render_bodies) {
    const bool is_on_screen = intersects(viewport.get_visible_area(),
                                         make_centred_box(render_body.pose.position, 4 * metre));
    if (is_on_screen && (render_body.map_entity == nullptr || !render_body.map_entity->has_prop)) {
      // A body at an action point is sorted in front of its bed, stool or mount.
      const Millimetres depth_bias = render_body.get_action_point() != nullptr ? metre : 0;
      sorted_draws.insert({render_body.pose.position.y + depth_bias, [&] {
                             body_renderer_.draw(render_body, viewport, now);
                             draw_prop_and_particles(canvas_, texture_cache_, render_body,
                                                     viewport);
                           }});
    }
  }

  MapRenderer map_renderer{texture_cache_, map, viewport, now,
                           [&](const Prop& prop) { return resolve_prop(context, prop); }};
  map_renderer.draw(std::move(sorted_draws), [&] { draw_highlights(context); });
  if (!map.is_indoors) {
    draw_weather_overlay(canvas_, viewport, connection.get_time_of_day().minute,
                         connection.get_view().weather.name, now);
  }
}

const client::RenderBody* WorldRenderer::FrameContext::find_render_body(
    std::optional<BodyId> body) const {
  const auto it = std::ranges::find(render_bodies, body, &client::RenderBody::body);
  return it == render_bodies.end() ? nullptr : &*it;
}

std::optional<Prop> WorldRenderer::resolve_prop(const FrameContext& context, Prop prop) {
  const MapEntity* map_entity =
      context.connection.get_entity_index().find_map_entity(prop.entity_name);
  if (map_entity == nullptr) {
    return prop;
  }

  if (map_entity->body) {
    const client::RenderBody* render_body = context.find_render_body(map_entity->body);
    if (render_body == nullptr) {
      return std::nullopt;
    }
    prop.centre = prop.centre + render_body->pose.position - map_entity->position;
    prop.baseline_y = render_body->pose.position.y;
  }

  const EntityView entity = client::resolve_entity_view(context.connection.get_view(), *map_entity);
  if (entity.is_open && (prop.open_tile.get_id() != 0 || map_entity->barrier)) {
    prop.tile = prop.open_tile;
  }
  if (map_entity->range == 0 || map_entity->kind == "slot") {
    prop.baseline_y = flat_sort_depth;
  }
  return entity.is_removed ? std::nullopt : std::optional{std::move(prop)};
}

void WorldRenderer::add_icons(const FrameContext& context, DepthSortedDraws& sorted_draws) {
  const client::View& view = context.connection.get_view();
  const Box visible_area = context.viewport.get_visible_area();

  for (const MapEntity& map_entity : context.connection.get_map().map_entities) {
    if (!intersects(visible_area, map_entity.area) || map_entity.has_prop || map_entity.body) {
      continue;
    }
    const EntityView entity = client::resolve_entity_view(view, map_entity);
    if (entity.is_removed || (map_entity.barrier && entity.is_open)) {
      continue;
    }

    if (map_entity.kind == "object") {
      if (!view.entities.contains(map_entity.name)) {
        add_object(context, entity, sorted_draws);
      }
    } else if (has_tiled_icon(map_entity)) {
      sorted_draws.insert({map_entity.barrier ? map_entity.area.max_corner.y : flat_sort_depth,
                           [&] { draw_tiled_icons(context, map_entity); }});
    } else {
      sorted_draws.insert({map_entity.kind == "slot" ? flat_sort_depth : map_entity.position.y,
                           [&, is_open = entity.is_open] {
                             icon_renderer_.draw(map_entity.kind, is_open, "",
                                                 context.viewport.to_screen(make_centred_box(
                                                     map_entity.position, icon_radius)));
                           }});
    }
  }

  for (const auto& [name, entity] : view.entities) {
    if (entity.position && !entity.is_removed) {
      add_object(context, entity, sorted_draws);
    }
  }
}

void WorldRenderer::add_object(const FrameContext& context, const EntityView& object,
                               DepthSortedDraws& sorted_draws) {
  const client::RenderBody* carrier = context.find_render_body(object.carrier);
  if (object.carrier && carrier == nullptr) {
    return;
  }
  const Point base_position = carrier != nullptr ? carrier->pose.position : object.position.value();
  const Millimetres carry_height =
      body_height + context.connection.get_map().theme.transitions.carry_height;
  const Point centre =
      base_position - Point{0, carrier != nullptr ? carry_height + carrier->height : 200};

  sorted_draws.insert(
      {base_position.y + 1,
       [&, centre, image_region = object.appearance, name = object.display_name] {
         if (!image_region) {
           icon_renderer_.draw("object", false, name,
                               context.viewport.to_screen(make_centred_box(centre, icon_radius)));
           return;
         }
         const Point image_size = texture_cache_.get_size(*image_region);
         const int max_dimension = std::max({image_size.x, image_size.y, 1});
         const Point half_size{image_size.x * metre / max_dimension / 2,
                               image_size.y * metre / max_dimension / 2};
         texture_cache_.draw(
             *image_region,
             {context.viewport.to_screen(Box{centre - half_size, centre + half_size})});
       }});
}

void WorldRenderer::draw_tiled_icons(const FrameContext& context, const MapEntity& map_entity) {
  const auto [min_corner, max_corner] = map_entity.area;
  for (Millimetres y = min_corner.y; y < max_corner.y; y += metre) {
    for (Millimetres x = min_corner.x; x < max_corner.x; x += metre) {
      const Box square{{x, y},
                       {std::min(x + metre, max_corner.x), std::min(y + metre, max_corner.y)}};
      if (intersects(square, context.viewport.get_visible_area()) &&
          is_in_zone(map_entity, interpolate_point(square.min_corner, square.max_corner, 1, 2))) {
        icon_renderer_.draw(map_entity.kind, false, "", context.viewport.to_screen(square));
      }
    }
  }
}

void WorldRenderer::draw_highlights(const FrameContext& context) {
  const auto draw_highlight = [&](const std::string& entity_name, Colour colour) {
    if (const auto position = context.connection.get_body_sampler().find_position(entity_name)) {
      const Point centre = *position + Point{0, 150};
      canvas_.draw_ellipse(to_rect(context.viewport.to_screen(
                               Box{centre - Point{560, 360}, centre + Point{560, 360}})),
                           colour);
    }
  };

  const Palette& palette = context.connection.get_map().theme.palette;
  if (const auto& prompt = context.connection.get_view().prompt) {
    for (const std::string& candidate_name : prompt->secondary_targets) {
      draw_highlight(candidate_name, palette.paper);
    }
    draw_highlight(prompt->target, palette.gold);
  }
}

}  // namespace hearsay::sdl
