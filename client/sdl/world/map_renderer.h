#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "client/core/viewport.h"
#include "client/sdl/platform/texture_cache.h"

namespace hearsay::sdl {

inline constexpr Colour default_background_colour{74, 104, 66, 255};

// The sort depth of a ground-level object, which is drawn before all bodies.
inline constexpr Millimetres flat_sort_depth = std::numeric_limits<Millimetres>::min();

// The draw calls for bodies and upright objects, sorted by the y coordinate of their base.
using DepthSortedDraws = std::multimap<Millimetres, std::function<void()>>;

using client::Viewport;

// Draws one frame of a map.
class MapRenderer {
 public:
  // A callback that returns an entity's prop in its current state, or `std::nullopt` if the prop is
  // hidden.
  using PropResolver = std::function<std::optional<Prop>(const Prop&)>;

  MapRenderer(TextureCache& texture_cache, const ClientMap& map, const Viewport& viewport, Time now,
              PropResolver resolve_prop)
      : texture_cache_{texture_cache},
        map_{map},
        viewport_{viewport},
        now_{now},
        resolve_prop_{std::move(resolve_prop)} {}

  // Draws the map's layers, with `sorted_draws` interleaved by depth. `draw_ground_overlay` is
  // called after the flat layers and before the upright objects.
  void draw(DepthSortedDraws sorted_draws, const std::function<void()>& draw_ground_overlay);

  bool has_parallax = true;

 private:
  void draw_layer(const Layer& layer, DepthSortedDraws& sorted_draws);
  void draw_tiles(const Layer& layer, Point offset, DepthSortedDraws& sorted_draws);
  void draw_props(const Layer& layer, Point offset, DepthSortedDraws& sorted_draws);
  void draw_image_layer(const Layer& layer, Point offset);
  void draw_sprite(const DrawParameters& parameters);

  TextureCache& texture_cache_;
  const ClientMap& map_;
  Viewport viewport_;
  Time now_;
  PropResolver resolve_prop_;
};

}  // namespace hearsay::sdl
