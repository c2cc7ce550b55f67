#include "client/sdl/world/props.h"

#include <algorithm>

namespace hearsay::sdl {
namespace {

constexpr Time particle_lifetime = 900ms;

struct ParticleStyle {
  std::string_view name;
  Colour colour;
  // `horizontal_spread` and `rise_height` are the distances that a particle travels over its
  // lifetime.
  Millimetres horizontal_spread;
  Millimetres rise_height;
};

constexpr std::array particle_styles{ParticleStyle{"sparks", {255, 214, 90, 255}, 600, 500},
                                     ParticleStyle{"dust", {226, 214, 186, 255}, 450, 200},
                                     ParticleStyle{"steam", {255, 255, 255, 255}, 120, 800},
                                     ParticleStyle{"snores", {200, 220, 255, 255}, 200, 1000}};

void draw_prop(Canvas& canvas, TextureCache& texture_cache, const MapEntity& action_point,
               Point hand_position, const client::Viewport& viewport) {
  if (action_point.appearance) {
    texture_cache.draw(*action_point.appearance,
                       {viewport.to_screen(make_centred_box(hand_position, 300))});
    return;
  }
  canvas.fill_rect(to_rect(viewport.to_screen(
                       Box{hand_position - Point{35, 300}, hand_position + Point{35, 150}})),
                   {150, 100, 58, 255});
  canvas.fill_rect(to_rect(viewport.to_screen(
                       Box{hand_position - Point{130, 380}, hand_position + Point{130, -240}})),
                   {107, 106, 120, 255});
}

void draw_particles(Canvas& canvas, const ParticleStyle& style, Point origin, Time age,
                    const client::Viewport& viewport) {
  Colour colour = style.colour;
  colour.alpha = static_cast<std::uint8_t>(255 - (255 * age / particle_lifetime));
  for (int index = -2; index <= 2; ++index) {
    const Point end_position = origin + Point{index * style.horizontal_spread / 2,
                                              -style.rise_height * (4 - std::abs(index)) / 4};
    canvas.fill_rect(
        to_rect(viewport.to_screen(make_centred_box(
            interpolate_point(origin, end_position, age.count(), particle_lifetime.count()), 45))),
        colour);
  }
}

}  // namespace

void draw_prop_and_particles(Canvas& canvas, TextureCache& texture_cache,
                             const client::RenderBody& render_body,
                             const client::Viewport& viewport) {
  const MapEntity* action_point = render_body.get_action_point();
  if (action_point == nullptr) {
    return;
  }

  const client::AnimationFrame& animation_frame = *render_body.animation_frame;
  const Heading facing = render_body.pose.movement.heading;
  const Point lateral_offset = compute_offset(
      rotate_heading(facing, action_point->properties.get_string("hand") == "left" ? -64 : 64),
      380);
  const Point forward_offset =
      compute_offset(facing, animation_frame.stance == Stance::strike ? 450 : 300);
  const Point hand_position =
      render_body.pose.position + Point{lateral_offset.x + forward_offset.x,
                                        animation_frame.stance == Stance::raise ? -750 : -300};
  if (animation_frame.has_prop) {
    draw_prop(canvas, texture_cache, *action_point, hand_position, viewport);
  }

  const auto style = std::ranges::find(
      particle_styles, action_point->properties.get_string("particles"), &ParticleStyle::name);
  if (style != particle_styles.end() && animation_frame.particles_age &&
      *animation_frame.particles_age < particle_lifetime) {
    draw_particles(canvas, *style, hand_position, *animation_frame.particles_age, viewport);
  }
}

}  // namespace hearsay::sdl
