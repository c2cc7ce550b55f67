#include "client/sdl/world/weather_overlay.h"

#include <algorithm>
#include <cmath>

#include "shared/core/random.h"

namespace hearsay::sdl {
namespace {

// The appearance of one kind of weather. Weather with no style is drawn as clear.
struct WeatherStyle {
  std::string_view name;
  Colour haze_colour;
  int drop_count = 0;
  // `drop_size` is in millimetres, and `drop_velocity` is in millimetres per second.
  Point drop_size;
  Point drop_velocity;
};

constexpr std::array weather_styles{
    WeatherStyle{"cloud", {70, 80, 104, 44}},
    WeatherStyle{"fog", {214, 218, 224, 120}},
    WeatherStyle{"rain", {44, 58, 96, 72}, 220, {35, 380}, {-900, 13'000}},
    WeatherStyle{"snow", {220, 230, 255, 44}, 220, {90, 90}, {500, 1400}},
    WeatherStyle{"storm", {24, 30, 64, 110}, 420, {35, 480}, {-4000, 18'000}},
};

WeatherStyle find_weather_style(std::string_view weather) {
  const auto it = std::ranges::find(weather_styles, weather, &WeatherStyle::name);
  return it == weather_styles.end() ? WeatherStyle{.haze_colour = {0, 0, 0, 0}} : *it;
}

// Returns the screen tint for `minute_of_day`. The tint is interpolated through orange at dusk
// (18:00 to 21:00) and at dawn (05:00 to 08:00).
Colour compute_daylight_tint(int minute_of_day) {
  constexpr Colour night{14, 18, 66, 128};
  constexpr Colour sunset{236, 120, 48, 40};
  const double darkness =
      std::clamp((std::abs(minute_of_day - (13 * 60)) - (5 * 60)) / 90.0, 0.0, 2.0);
  const auto mix_channel = [&](std::uint8_t from, std::uint8_t to) {
    return static_cast<std::uint8_t>(std::lerp(from, to, std::max(darkness - 1, 0.0)));
  };
  return {
      mix_channel(sunset.red, night.red), mix_channel(sunset.green, night.green),
      mix_channel(sunset.blue, night.blue),
      static_cast<std::uint8_t>(mix_channel(sunset.alpha, night.alpha) * std::min(darkness, 1.0))};
}

// Returns `top` alpha-composited over `bottom`, so that one fill suffices. Each fill is a
// full-screen pass in the software renderer.
Colour composite_colours(Colour top, Colour bottom) {
  const int bottom_weight = bottom.alpha * (255 - top.alpha) / 255;
  const int alpha = top.alpha + bottom_weight;
  const auto mix_channel = [&](std::uint8_t upper, std::uint8_t lower) {
    return static_cast<std::uint8_t>(((upper * top.alpha) + (lower * bottom_weight)) /
                                     std::max(alpha, 1));
  };
  return {mix_channel(top.red, bottom.red), mix_channel(top.green, bottom.green),
          mix_channel(top.blue, bottom.blue), static_cast<std::uint8_t>(alpha)};
}

// Draws the rain or snow of `weather_style`. Drops are positioned in map coordinates, so they do
// not move with the camera, and wrap around every `wrap_distance_metres`.
void draw_precipitation(Canvas& canvas, const client::Viewport& viewport,
                        const WeatherStyle& weather_style, Time now) {
  constexpr std::int64_t wrap_distance_metres = 40;
  const Point corner = viewport.get_visible_area().min_corner;
  Random rng;
  const auto compute_coordinate = [&](Millimetres speed, Millimetres edge) {
    const std::int64_t distance =
        rng.generate_below(wrap_distance_metres * metre) + (now / 1ms * speed / 1000) - edge;
    return edge + static_cast<Millimetres>(((distance % (wrap_distance_metres * metre)) +
                                            (wrap_distance_metres * metre)) %
                                           (wrap_distance_metres * metre));
  };

  for (int drop_index = 0; drop_index < 4 * weather_style.drop_count; ++drop_index) {
    const Millimetres x = compute_coordinate(weather_style.drop_velocity.x, corner.x);
    const Point position{x, compute_coordinate(weather_style.drop_velocity.y, corner.y)};
    if (contains(viewport.get_visible_area(), position)) {
      canvas.fill_rect(
          to_rect(viewport.to_screen(Box{position, position + weather_style.drop_size})),
          {226, 236, 255, 170});
    }
  }
}

}  // namespace

void draw_weather_overlay(Canvas& canvas, const client::Viewport& viewport, int minute_of_day,
                          std::string_view weather, Time now) {
  const WeatherStyle weather_style = find_weather_style(weather);
  draw_precipitation(canvas, viewport, weather_style, now);
  if (const Colour overlay_colour =
          composite_colours(compute_daylight_tint(minute_of_day), weather_style.haze_colour);
      overlay_colour.alpha > 0) {
    canvas.fill_rect({0, 0, viewport.screen_size.x, viewport.screen_size.y}, overlay_colour);
  }
}

}  // namespace hearsay::sdl
