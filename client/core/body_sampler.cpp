#include "client/core/body_sampler.h"

#include <algorithm>
#include <chrono>

namespace hearsay::client {
namespace {

constexpr Time attack_swing_duration = 150ms;

}  // namespace

RenderBody BodySampler::get_local_body() {
  const View& view = replica_.get_view();
  const MapEntry& map_entry = replica_.get_map_entry();
  RenderBody render_body{map_entry.body,
                         view.playhead ? std::string_view{view.playhead->player} : player_name_};
  if (!view.party.members.empty()) {
    render_body.member = view.party.members.front().member;
  }

  const Time time = view.playhead ? clock_.get_interpolation_time() : clock_.get_prediction_time();
  if (!view.playhead) {
    render_body.pose = movement_controller_.sample_pose(time);
  } else if (const auto body_it = replica_.get_bodies().find(render_body.body);
             body_it != replica_.get_bodies().end()) {
    render_body.pose = interpolate_pose(body_it->second);
  } else {
    render_body.pose = {map_entry.motion.start_position, map_entry.motion.movement};
  }
  return apply_body_status(render_body, time);
}

std::vector<RenderBody> BodySampler::get_remote_bodies() {
  std::vector<RenderBody> render_bodies;
  for (auto& [body, remote_body] : replica_.get_bodies()) {
    const BodySpawn& spawn = remote_body.spawn;
    const MapEntity* map_entity = entity_index_.find_companion_by_body(body);
    if (map_entity == nullptr && spawn.name.empty()) {
      map_entity = entity_index_.find_npc_by_body(body);
    }
    if (body != replica_.get_map_entry().body && (map_entity != nullptr || !spawn.name.empty())) {
      render_bodies.push_back(apply_body_status({.body = body,
                                                 .player = spawn.name,
                                                 .map_entity = map_entity,
                                                 .pose = interpolate_pose(remote_body),
                                                 .member = spawn.member,
                                                 .is_companion = spawn.is_companion},
                                                clock_.get_interpolation_time()));
    }
  }
  return render_bodies;
}

Point BodySampler::get_position(const MapEntity& map_entity) {
  auto& bodies = replica_.get_bodies();
  const auto body_it = map_entity.body ? bodies.find(*map_entity.body) : bodies.end();
  return body_it == bodies.end() ? resolve_entity_view(replica_.get_view(), map_entity)
                                       .position.value_or(map_entity.position)
                                 : interpolate_pose(body_it->second).position;
}

std::optional<Point> BodySampler::find_position(const std::string& entity_name) {
  const View& view = replica_.get_view();
  if (const MapEntity* map_entity = entity_index_.find_map_entity(entity_name)) {
    const bool is_on_other_map =
        map_entity->is_from_other_map && !view.bodies.contains(map_entity->body.value_or(BodyId{}));
    return is_on_other_map ? std::nullopt : std::optional{get_position(*map_entity)};
  }
  const auto entity_it = view.entities.find(entity_name);
  return entity_it == view.entities.end() ? std::nullopt : entity_it->second.position;
}

Pose BodySampler::interpolate_pose(RemoteBody& remote_body) const {
  return remote_body.motion_history.sample_pose(clock_.get_interpolation_time(),
                                                map_loader_.get_collision_map());
}

RenderBody BodySampler::apply_body_status(RenderBody render_body, Time time) const {
  constexpr double jump_height = 0.6 * metre;
  const View& view = replica_.get_view();
  const ClientMap& map = map_loader_.get_map();
  const auto status_it = view.body_statuses.find(render_body.body);
  const BodyStatus status =
      status_it == view.body_statuses.end() ? BodyStatus{} : status_it->second;
  const bool is_predicted = render_body.body == replica_.get_map_entry().body && !view.playhead;
  if (const auto jump_start =
          is_predicted ? movement_controller_.get_last_jump_tick() : status.jump_tick) {
    const double jump_fraction = std::chrono::duration<double>{time - *jump_start} /
                                 std::max(replica_.get_map_entry().jump_duration, Ticks{1});
    render_body.height =
        jump_fraction > 0 && jump_fraction < 1
            ? static_cast<Millimetres>(4 * jump_height * jump_fraction * (1 - jump_fraction))
            : 0;
  }

  const Time interpolation_time = clock_.get_interpolation_time();
  render_body.is_flashing = interpolation_time < status.flash_end_tick;
  render_body.is_striking = status.attack_tick && interpolation_time >= *status.attack_tick &&
                            interpolation_time < *status.attack_tick + attack_swing_duration;
  render_body.percent_hurt = status.damage_percent;
  if (const auto& action = status.animation_state;
      action && map.animations.has_id(action->animation)) {
    // Ids are assigned in name order, and the map entities are sorted by name, so they are also
    // sorted by id.
    const auto point_it = std::ranges::lower_bound(
        map.map_entities, action->action_point, {},
        [](const MapEntity& map_entity) { return std::optional{map_entity.id}; });
    const bool has_action_point =
        point_it != map.map_entities.end() && point_it->id == action->action_point;
    render_body.animation_frame =
        compute_animation_frame(*action, map.animations[action->animation],
                                has_action_point ? &*point_it : nullptr, interpolation_time);
  }
  return render_body;
}

}  // namespace hearsay::client
