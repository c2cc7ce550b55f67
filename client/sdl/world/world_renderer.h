#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/core/world_connection.h"
#include "client/sdl/world/body_renderer.h"
#include "client/sdl/world/icons.h"
#include "client/sdl/world/map_renderer.h"

namespace hearsay::sdl {

// Draws the map, its entities and the bodies in their current state.
class WorldRenderer {
 public:
  WorldRenderer(Canvas& canvas, TextureCache& texture_cache)
      : canvas_{canvas}, texture_cache_{texture_cache} {}

  // Draws one frame of the world, including `render_bodies` and the weather, as seen through
  // `viewport`.
  void draw(client::WorldConnection& connection, std::span<const client::RenderBody> render_bodies,
            const Viewport& viewport, Time now);

 private:
  struct FrameContext {
    client::WorldConnection& connection;
    std::span<const client::RenderBody> render_bodies;
    const Viewport& viewport;
    Time now;

    [[nodiscard]] const client::RenderBody* find_render_body(std::optional<BodyId> body) const;
  };

  static std::optional<Prop> resolve_prop(const FrameContext& context, Prop prop);
  void add_icons(const FrameContext& context, DepthSortedDraws& sorted_draws);
  void add_object(const FrameContext& context, const EntityView& object,
                  DepthSortedDraws& sorted_draws);
  void draw_tiled_icons(const FrameContext& context, const MapEntity& map_entity);
  void draw_highlights(const FrameContext& context);

  Canvas& canvas_;
  TextureCache& texture_cache_;
  IconRenderer icon_renderer_{canvas_, texture_cache_};
  BodyRenderer body_renderer_{canvas_, texture_cache_};
};

}  // namespace hearsay::sdl
