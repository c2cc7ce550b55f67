#pragma once

#include <map>
#include <vector>

#include "client/core/world_connection.h"

namespace hearsay::client {

// Returns whether the nameplate of `render_body` is visible. An NPC's nameplate has the same range
// as its prompt, and is hidden while the player talks to that NPC.
bool should_show_nameplate(WorldConnection& connection, const RenderBody& render_body);

// Computes the heading at which each body is drawn. An NPC with `faces_player` faces each player
// who talks to it, so each client computes the headings locally.
class FacingController {
 public:
  // Advances the turning of stationary bodies by `elapsed`, and returns all the bodies in view,
  // with the local player's last. Call this once per frame.
  std::vector<RenderBody> update_render_bodies(WorldConnection& connection, Time elapsed);

 private:
  void apply_facing_overrides(WorldConnection& connection, std::vector<RenderBody>& render_bodies);

  std::map<BodyId, Heading> heading_overrides_;  // Each override lasts until its body moves.
  std::map<BodyId, Heading> displayed_headings_;
};

}  // namespace hearsay::client
