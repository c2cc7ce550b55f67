#include "server/sim/movement/bodies.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "server/sim/events/gossip.h"

namespace hearsay::sim {

BodyId add_body(const StepContext& context, const Body& body) {
  World& world = context.world;
  if (world.free_body_ids.empty()) {
    world.free_body_ids.insert(world.bodies.add({}));
  }

  const BodyId id = world.free_body_ids.extract(world.free_body_ids.begin()).value();
  world.bodies[id] = body;
  world.body_grids[body.map].add(id, body.position);
  context.output.motions.push_back({id, {world.now, body.position, body.movement}});
  return id;
}

void remove_body(const StepContext& context, BodyId id) {
  const Body body = std::exchange(context.world.bodies[id], {});
  context.world.body_grids[body.map].remove(id, body.position);
  context.world.free_body_ids.insert(id);
  context.world.downed_bodies.erase(id);
}

void set_body_position(const StepContext& context, BodyId id, Point position) {
  Body& body = context.world.bodies[id];
  context.world.body_grids[body.map].move(id, body.position, position);
  if (context.content.npcs.has_id(id)) {
    const EntityId entity = context.content.npcs[id].entity;
    context.world.usable_entity_grids[body.map].move(entity, body.position, position);
    context.world.locations[entity].position = position;
  }
  body.position = position;
}

void teleport_body(const StepContext& context, BodyId id, Location destination) {
  Body& body = context.world.bodies[id];
  context.world.body_grids[body.map].remove(id, body.position);
  context.world.body_grids[destination.map].add(id, destination.position);
  if (context.content.npcs.has_id(id)) {
    const EntityId entity = context.content.npcs[id].entity;
    context.world.usable_entity_grids[body.map].remove(entity, body.position);
    context.world.usable_entity_grids[destination.map].add(entity, destination.position);
    context.world.locations[entity] = destination;
  }
  body.map = destination.map;
  body.position = destination.position;
}

std::vector<BodyId> find_bodies_near(const StepContext& context, Location centre,
                                     Millimetres radius) {
  std::vector<BodyId> body_ids;
  context.world.body_grids[centre.map].for_each_near(centre.position, radius, [&](BodyId id) {
    if (is_within_range(context.world.bodies[id].position, centre.position, radius)) {
      body_ids.push_back(id);
    }
  });
  std::ranges::sort(body_ids);
  return body_ids;
}

std::vector<Player*> find_players_near(const StepContext& context, Location centre,
                                       Millimetres radius) {
  std::vector<Player*> players;
  for (const BodyId id : find_bodies_near(context, centre, radius)) {
    if (Player* player = context.find_controlling_player(id)) {
      players.push_back(player);
    }
  }
  return players;
}

BodyStatus& get_mutable_body_status(const StepContext& context, BodyId id) {
  context.output.status_changes.push_back(id);
  return context.world.bodies[id].status;
}

void set_body_movement(const StepContext& context, BodyId id, MovementState movement) {
  Body& body = context.world.bodies[id];
  if (movement.speed_per_tick == 0 && body.movement.speed_per_tick != 0 &&
      context.content.npcs.has_id(id)) {
    schedule_gossip(context, id);
  }
  body.movement = movement;
  context.output.motions.push_back({id, {context.world.now, body.position, movement}});
}

Point predict_position(const StepContext& context, MapId map, const MotionSegment& motion,
                       Ticks target_tick) {
  Point position = motion.start_position;
  for (Ticks tick = motion.start_tick; tick < target_tick && motion.movement.speed_per_tick != 0;
       ++tick) {
    position = walk_one_tick(context.world.collision_maps[map], position, motion.movement);
  }
  return position;
}

void move_bodies(const StepContext& context) {
  const Ticks now = context.world.now;
  for (BodyId id{}; context.world.bodies.has_id(id); id = increment_id(id)) {
    if (const Body& body = context.world.bodies[id]; body.movement.speed_per_tick != 0) {
      set_body_position(
          context, id,
          predict_position(context, body.map, {now, body.position, body.movement}, now + Ticks{1}));
    }
  }
}

}  // namespace hearsay::sim
