#pragma once

#include <string_view>
#include <vector>

#include "client/core/camera.h"
#include "client/core/facing_controller.h"
#include "client/sdl/ui/widgets.h"
#include "client/sdl/world/world_renderer.h"

namespace hearsay::sdl {

// Computes the render bodies and the viewport for each frame, and draws the world.
class WorldPresenter {
 public:
  explicit WorldPresenter(Widgets& widgets) : widgets_{widgets} {}

  void handle_cue(std::string_view cue, client::WorldConnection& connection) {
    camera_.handle_cue(cue, connection);
  }
  // Advances the bodies and the camera by `elapsed`. Returns whether the camera is moving, or a
  // visible body is moving, jumping, flashing or striking.
  bool update(client::WorldConnection& connection, Time elapsed);
  void clear_render_bodies() { render_bodies_.clear(); }
  void toggle_debug_overlay() { shows_debug_overlay_ = !shows_debug_overlay_; }
  // Draws the world with the canvas scale set to 1, so that coordinates are in pixels.
  void draw(client::WorldConnection& connection, Time now);

  // Returns the bodies of this frame, which are valid until the client's next update.
  [[nodiscard]] const std::vector<client::RenderBody>& get_render_bodies() const {
    return render_bodies_;
  }
  [[nodiscard]] const Viewport& get_viewport() const { return viewport_; }

 private:
  [[nodiscard]] bool is_visibly_moving(const client::RenderBody& render_body) const;

  Widgets& widgets_;
  WorldRenderer world_renderer_{widgets_.canvas, widgets_.texture_cache};
  client::Camera camera_;
  client::FacingController facing_controller_;
  std::vector<client::RenderBody> render_bodies_;
  Viewport viewport_;
  bool shows_debug_overlay_ = false;
};

}  // namespace hearsay::sdl
