#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/core/entity_index.h"
#include "client/core/movement_controller.h"
#include "client/core/render_body.h"

namespace hearsay::client {

// Computes the bodies and the entity positions to draw at the clock's current time. The local body
// is predicted, and the others are interpolated.
class BodySampler {
 public:
  // `player_name` is the local player's name, and must outlive this object.
  BodySampler(std::string_view player_name, Replica& replica, const MapLoader& map_loader,
              EntityIndex& entity_index, MovementController& movement_controller,
              const ServerClock& clock)
      : player_name_{player_name},
        replica_{replica},
        map_loader_{map_loader},
        entity_index_{entity_index},
        movement_controller_{movement_controller},
        clock_{clock} {}

  // Returns the local player's body or, during a replay, the recorded player's body.
  RenderBody get_local_body();
  // Returns all the visible bodies except the local player's.
  std::vector<RenderBody> get_remote_bodies();
  // Returns the position of `map_entity`: the interpolated position of its body if that body is in
  // view, otherwise the entity's own position.
  Point get_position(const MapEntity& map_entity);
  // Returns the position of `entity_name`, or `std::nullopt` if it is not on this map.
  std::optional<Point> find_position(const std::string& entity_name);

 private:
  Pose interpolate_pose(RemoteBody& remote_body) const;
  [[nodiscard]] RenderBody apply_body_status(RenderBody render_body, Time time) const;

  std::string_view player_name_;
  Replica& replica_;
  const MapLoader& map_loader_;
  EntityIndex& entity_index_;
  MovementController& movement_controller_;
  const ServerClock& clock_;
};

}  // namespace hearsay::client
