#pragma once

#include <optional>
#include <span>
#include <string>

#include "client/sdl/input/input_mapper.h"
#include "client/sdl/platform/desktop/text_renderer.h"
#include "client/sdl/platform/texture_cache.h"
#include "client/sdl/world/body_renderer.h"

namespace hearsay::sdl {

// An on-screen hint that shows a button's name and its current action. Clicking the hint is
// equivalent to pressing the button.
struct Hint {
  Control control{};
  std::string verb;
  std::string key_name;  // If non-empty, overrides the button's name.
};

// The UI elements and rendering resources that all screens share, styled by the world's theme.
class Widgets {
 public:
  Widgets(Canvas& target_canvas, client::Profile& profile, const Preferences& preferences)
      : canvas{target_canvas}, texture_cache{canvas, profile}, input_mapper{canvas, preferences} {}

  void set_theme(const Theme& theme);

  // Draws the background and frame of a dialogue box, a panel or a menu.
  void draw_box(SDL_Rect area);
  // Draws a horizontal bar that is filled to `fraction`, from 0 to 1.
  void draw_gauge(SDL_Rect area, double fraction, Colour colour) const;

  // Returns the size of a chip, which is a short label on a filled background. `has_icon` reserves
  // space for an icon on the left.
  SDL_Point measure_chip(const Label& label, bool has_icon = false);
  void draw_chip(const Label& label, SDL_Point corner, Colour text_colour, Colour background_colour,
                 const std::optional<ImageRegion>& icon = {});

  // Draws `label` horizontally centred, with its bottom edge at the y coordinate `bottom`. Returns
  // the y coordinate of its top edge.
  int draw_notification(Label label, int bottom, Colour colour);

  SDL_Point measure_hint(const Hint& hint);
  void draw_hint(const Hint& hint, SDL_Point corner);

  // Lays out `hints` in rows of at most `width`, centred on `centre_x`, and returns their total
  // height. Draws them only if `top` is set.
  int layout_hints(std::span<const Hint> hints, int centre_x, int width, std::optional<int> top);

  Canvas& canvas;
  TextRenderer text_renderer{canvas};
  TextureCache texture_cache;
  BodyRenderer body_renderer{canvas, texture_cache};
  InputMapper input_mapper;
  Palette palette;

 private:
  [[nodiscard]] Label make_key_label(const Hint& hint) const;
};

}  // namespace hearsay::sdl
