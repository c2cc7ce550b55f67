#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "client/sdl/platform/canvas.h"
#include "client/sdl/platform/texture_cache.h"

namespace hearsay::sdl {

// Draws icons for entities that have no tile of their own, using the theme's icon or else a
// built-in one.
class IconRenderer {
 public:
  IconRenderer(Canvas& canvas, TextureCache& texture_cache)
      : canvas_{canvas}, texture_cache_{texture_cache} {}

  // Draws the icon for `kind` into `target`, or does nothing if `kind` has no icon. A hash of
  // `appearance_name` selects the tint colour of a built-in icon.
  void draw(std::string_view kind, bool is_open, std::string_view appearance_name, Box target);

 private:
  Canvas& canvas_;
  TextureCache& texture_cache_;
  std::map<std::pair<std::size_t, std::uint32_t>, Texture> textures_;
};

}  // namespace hearsay::sdl
