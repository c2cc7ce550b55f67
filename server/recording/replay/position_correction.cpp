#include "server/recording/replay/position_correction.h"

#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/interaction/prompt.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/warping.h"
#include "server/sim/party/party.h"
#include "shared/spatial/pathfinding.h"

namespace hearsay::recording {
namespace {

// The node limit of a path search. A goal that needs more nodes is treated as unreachable.
constexpr int max_detour_search_nodes = 100'000;

std::optional<Point> find_path_end(const sim::StepContext& context, const Player& player,
                                   Point goal, Millimetres goal_radius) {
  const Point from = context.get_body(player).position;
  return find_path(context.get_collision_map(player),
                   {from, goal, goal_radius, max_detour_search_nodes})
      .waypoints.transform([&](const std::vector<Point>& corners) {
        return corners.empty() ? from : corners.back();
      });
}

void teleport_player_body(const sim::StepContext& context, Player& player, Point position) {
  sim::set_body_position(context, player.body, position);
  sim::set_body_movement(context, player.body, context.get_body(player).movement);
  player.movement_input.position_history.fill(position);
}

void use_warp_to_map(const sim::StepContext& context, Player& player, MapId target_map) {
  for (const MapExit& exit : context.content.maps[context.get_body(player).map].exits) {
    const EntityDefinition& warp = context.content.entities[exit.entity];
    if (exit.destination.map == target_map && warp.entity_class->role == sim::EntityRole::zone &&
        sim::is_available(context, player, warp) &&
        find_path_end(context, player, warp.position, metre)) {
      sim::warp_party(context, player, warp.properties.get_string("to"));
      return;
    }
  }
}

}  // namespace

bool approach_entity(const sim::StepContext& context, Player& player,
                     const std::string& entity_name) {
  const auto id = find_by_name(context.content.entities, entity_name);
  if (!id) {
    return false;
  }

  const Companion* companion = sim::find_companion_by_entity(player, entity_name);
  const Location goal =
      companion == nullptr
          ? context.get_location(*id)
          : Location{context.get_body(player).map, context.world.bodies[companion->body].position};
  if (goal.map != context.get_body(player).map) {
    return false;
  }

  // Another entity may be nearer, so each attempt moves closer to the target.
  const Point original_position = context.get_body(player).position;
  const Millimetres range = context.content.entities[*id].range;
  for (const Millimetres goal_radius : {range, range / 2, range / 4, range / 8}) {
    if (const auto path_end =
            find_path_end(context, player, goal.position, std::max(goal_radius, metre / 5))) {
      teleport_player_body(context, player, *path_end);
      sim::set_body_movement(context, player.body, {compute_heading(*path_end, goal.position)});
      sim::refresh_prompt(context, player);
    }
    if (player.prompt.displayed_interaction && player.prompt.displayed_interaction->entity == *id) {
      return true;
    }
  }
  teleport_player_body(context, player, original_position);
  return false;
}

void restore_recorded_position(const sim::StepContext& context, Player& player,
                               const PositionSample& sample, const std::string& map_name) {
  const auto id = find_by_name(context.content.maps, map_name);
  if (!id || player.conversation || player.is_down()) {
    return;
  }

  const Body& body = context.get_body(player);
  if (body.map != *id && !sample.map.empty()) {
    use_warp_to_map(context, player, *id);
  }

  const Point position = sample.position - context.content.maps[*id].origin;
  if (body.map == *id && body.position != position &&
      context.get_collision_map(player).can_fit_body(position) &&
      find_path_end(context, player, position, 0)) {
    teleport_player_body(context, player, position);
  }
}

}  // namespace hearsay::recording
