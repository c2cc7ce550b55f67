#include "client/core/facing_controller.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace hearsay::client {

namespace {

// Returns whether `render_body`, which keeps its pose at an action point, turns to look at
// `player_body`.
bool should_look_at(const RenderBody& render_body, const RenderBody& player_body) {
  constexpr Millimetres notice_range = 5 * metre / 2;
  const AnimationFrame& animation_frame = render_body.animation_frame.value();
  return animation_frame.faces_nearby_player && animation_frame.stance != Stance::lie &&
         !animation_frame.action_point->body &&
         is_within_range(render_body.pose.position, player_body.pose.position, notice_range);
}

}  // namespace

bool should_show_nameplate(WorldConnection& connection, const RenderBody& render_body) {
  const MapEntity* npc = render_body.map_entity;
  if (npc == nullptr || npc == connection.get_entity_index().get_conversation_partner()) {
    return npc == nullptr;
  }
  if (render_body.is_companion) {
    return false;
  }
  const auto& prompt = connection.get_view().prompt;
  return (prompt && prompt->target == npc->name) ||
         is_within_range(connection.get_body_sampler().get_local_body().pose.position,
                         render_body.pose.position, npc->range);
}

std::vector<RenderBody> FacingController::update_render_bodies(WorldConnection& connection,
                                                               Time elapsed) {
  std::vector<RenderBody> render_bodies = connection.get_body_sampler().get_remote_bodies();
  render_bodies.push_back(connection.get_body_sampler().get_local_body());
  apply_facing_overrides(connection, render_bodies);

  const Time half_turn_duration = connection.get_map().theme.transitions.turn_duration;
  const auto max_turn_angle = static_cast<int>(std::min(elapsed, half_turn_duration) *
                                               (heading_count / 2) / half_turn_duration) +
                              1;
  std::map<BodyId, Heading> displayed_headings;
  for (RenderBody& render_body : render_bodies) {
    MovementState& movement = render_body.pose.movement;
    const Heading previous_heading =
        displayed_headings_.try_emplace(render_body.body, movement.heading).first->second;
    const int turn_angle = compute_turn_angle(previous_heading, movement.heading);
    if (movement.speed_per_tick == 0) {
      movement.heading =
          rotate_heading(previous_heading, std::clamp(turn_angle, -max_turn_angle, max_turn_angle));
    }
    displayed_headings[render_body.body] = movement.heading;
  }
  displayed_headings_ = std::move(displayed_headings);
  return render_bodies;
}

void FacingController::apply_facing_overrides(WorldConnection& connection,
                                              std::vector<RenderBody>& render_bodies) {
  const MapEntity* partner = connection.get_entity_index().get_conversation_partner();
  const RenderBody& local_body = render_bodies.back();
  if (partner != nullptr) {
    heading_overrides_[local_body.body] = compute_heading(
        local_body.pose.position, connection.get_body_sampler().get_position(*partner));
  }

  for (RenderBody& render_body : render_bodies) {
    MovementState& movement = render_body.pose.movement;
    if (movement.speed_per_tick != 0) {
      heading_overrides_.erase(render_body.body);
    }
    if (const auto override_it = heading_overrides_.find(render_body.body);
        override_it != heading_overrides_.end()) {
      movement.heading = override_it->second;
    }

    if (render_body.get_action_point() != nullptr) {
      movement.heading = should_look_at(render_body, local_body)
                             ? compute_heading(render_body.pose.position, local_body.pose.position)
                             : movement.heading;
    } else if (partner != nullptr && render_body.map_entity == partner &&
               partner->properties.get_flag("faces_player")) {
      movement.heading = compute_heading(render_body.pose.position, local_body.pose.position);
      if (!partner->properties.get_flag("turns_back")) {
        heading_overrides_[render_body.body] = movement.heading;
      }
    }
  }
}

}  // namespace hearsay::client
