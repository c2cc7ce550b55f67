#pragma once

#include <map>
#include <span>
#include <string>

#include "client/core/viewport.h"
#include "client/core/world_connection.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

// Draws the UI that is attached to bodies: nameplates, quest markers, overhead text, and the prompt
// beside the player.
class NameplateRenderer {
 public:
  explicit NameplateRenderer(Widgets& widgets) : widgets_{widgets} {}

  // If `cue` is an "overhead" cue, stores its text for display above the body that it identifies.
  // Other cues are ignored.
  void handle_cue(const std::string& cue, Time now);

  // Draws the nameplates of `render_bodies`, except for the last element, which is the local
  // player's body.
  void draw(client::WorldConnection& connection, std::span<const client::RenderBody> render_bodies,
            const client::Viewport& viewport, Time now);

  // Draws the prompt's button hints beside `player_position`, if there is a prompt.
  void draw_prompt(client::WorldConnection& connection, Point player_position,
                   const client::Viewport& viewport);

 private:
  struct OverheadText {
    std::string text;
    Time expiry_time{};
  };

  void draw_nameplate(const client::RenderBody& render_body, client::WorldConnection& connection,
                      const client::Viewport& viewport, Time now);

  Widgets& widgets_;
  std::map<BodyId, OverheadText> overhead_texts_;
};

}  // namespace hearsay::sdl
