#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "client/core/viewport.h"
#include "client/core/world_connection.h"

namespace hearsay::client {

// Computes the viewport. The camera follows the player, frames the camera zone that contains the
// player, and frames a conversation unless the partner is an NPC whose `camera` property is unset
// and no zoom cue applies.
class Camera {
 public:
  // Applies a "zoomin", "zoomout" or "zoomto NAME" cue, and ignores any other `cue`.
  void handle_cue(std::string_view cue, WorldConnection& connection);

  // Advances the camera by `elapsed` and returns the viewport. Call this once per frame.
  // `screen_size` is in pixels.
  Viewport update(WorldConnection& connection, Point screen_size, Time elapsed);

 private:
  struct Shot {
    double x = 0;  // `x` and `y` are in metres.
    double y = 0;
    double zoom = 1;
  };

  // A shot that is temporarily blended over another shot.
  struct ShotOverride {
    Shot shot;
    double blend_weight = 0;

    Shot blend_over(const Shot& base_shot, const std::optional<Shot>& target_shot,
                    double elapsed_seconds, const TransitionSettings& transitions);
  };

  static Shot interpolate_shots(const Shot& from, const Shot& to, double fraction);
  static std::optional<Shot> find_zone_shot(WorldConnection& connection, double view_width_metres,
                                            double view_height_metres);
  std::optional<Shot> find_conversation_shot(WorldConnection& connection);

  std::optional<Point> focus_point_;
  int zoom_steps_ = 0;
  ShotOverride zone_override_;
  ShotOverride conversation_override_;
  std::uint32_t map_entry_number_ = 0;
};

}  // namespace hearsay::client
