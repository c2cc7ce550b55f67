#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "client/core/viewport.h"
#include "client/core/world_connection.h"
#include "client/sdl/platform/canvas.h"
#include "client/sdl/platform/texture_cache.h"

namespace hearsay::sdl {

inline constexpr Millimetres body_height = 1150;

// Draws bodies from the theme's sprite sheets. The fallback is a built-in sprite whose colours are
// derived from the body's appearance name.
class BodyRenderer {
 public:
  BodyRenderer(Canvas& canvas, TextureCache& texture_cache)
      : canvas_{canvas}, texture_cache_{texture_cache} {}

  void draw(const client::RenderBody& render_body, const client::Viewport& viewport, Time now,
            std::uint8_t opacity = 255);

  // Draws the theme's portrait of `appearance_name`, or else the top of its built-in front view,
  // scaled to fill `area`.
  void draw_portrait(std::string_view appearance_name, bool is_player, SDL_Rect area);

  // Returns whether the theme has a portrait image for `appearance_name`.
  [[nodiscard]] bool has_portrait(std::string_view appearance_name, bool is_player) const {
    return find_theme_image("portraits", appearance_name, is_player).has_value();
  }

 private:
  [[nodiscard]] std::optional<ImageRegion> find_theme_image(std::string_view directory,
                                                            std::string_view appearance_name,
                                                            bool is_player) const;
  SDL_Texture* get_generated_sheet(std::string_view appearance_name);

  Canvas& canvas_;
  TextureCache& texture_cache_;
  std::map<std::uint64_t, Texture> generated_sheets_;
};

}  // namespace hearsay::sdl
