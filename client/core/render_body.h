#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/core/animation_frame.h"
#include "client/core/motion_history.h"
#include "shared/messages/client_map.h"

namespace hearsay::client {

// A body as it is drawn in the current frame.
struct RenderBody {
  BodyId body{};
  // The name of the player whose party includes this body, or empty if there is none.
  std::string_view player;
  // The entity of an NPC or of a companion of the local player. Null for any other body.
  const MapEntity* map_entity = nullptr;
  Pose pose;
  Millimetres height = 0;  // The height above the ground.
  bool is_flashing = false;
  // The party member's name. It is empty for a player's own character and for an NPC.
  std::string_view member;
  bool is_companion = false;
  int percent_hurt = 0;
  bool is_striking = false;
  std::optional<AnimationFrame> animation_frame;

  // Returns the action point that the body occupies, or null if there is none.
  [[nodiscard]] const MapEntity* get_action_point() const {
    return animation_frame ? animation_frame->action_point : nullptr;
  }

  // Returns the name that selects the body's sprite sheet and portrait.
  [[nodiscard]] std::string_view get_appearance_name() const {
    if (!member.empty()) {
      return member;
    }
    if (map_entity == nullptr) {
      return player;
    }
    const std::vector<std::string>& appearance_names = map_entity->properties.get_strings("figure");
    return appearance_names.empty() ? map_entity->name : appearance_names.front();
  }
};

}  // namespace hearsay::client
