#include "server/sim/routines/doors.h"

#include "server/sim/entities/state.h"
#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {
namespace {

void set_door_open(const StepContext& context, EntityId door, bool should_open) {
  ScriptTransaction transaction{context, context.world.null_player, no_conversation};
  set_open(transaction, door, should_open);
  transaction.commit();
}

}  // namespace

bool blocks_npcs(const EntityDefinition& door, const EntityState& state) {
  return !is_open(door, state) &&
         (!is_enabled(door, state) || door.condition || !door.properties.get_string("key").empty());
}

void update_doors_on_path(const StepContext& context, BodyId npc, Point segment_end) {
  const auto& entities = context.content.entities;
  const Body& body = context.world.bodies[npc];
  const CollisionMap& collision_map = context.world.collision_maps[body.map];
  const Box swept_area = make_swept_box(body.position, segment_end,
                                        collision_map.get_body_radius() + CollisionMask::cell_size);

  std::optional<EntityId>& opened_door = context.world.npcs[npc].task.opened_door;
  if (opened_door && (entities[*opened_door].map != body.map ||
                      !intersects(entities[*opened_door].area, swept_area))) {
    const EntityId door = *std::exchange(opened_door, std::nullopt);
    if (is_open(entities[door], get_shared_entity_state(context.world, entities[door]))) {
      set_door_open(context, door, false);
    }
  }
  if (!collision_map.has_barrier(swept_area)) {
    return;
  }

  std::optional<EntityId> next_door;
  context.world.usable_entity_grids[body.map].for_each_near(
      body.position, 4 * metre, [&](EntityId id) {
        const EntityDefinition& door = entities[id];
        if (door.barrier && intersects(door.area, swept_area) &&
            !is_open(door, get_shared_entity_state(context.world, door)) &&
            !blocks_npcs(door, get_shared_entity_state(context.world, door))) {
          next_door = std::min(next_door.value_or(id), id);
        }
      });
  if (next_door && !collision_map.can_walk_straight(body.position, segment_end)) {
    opened_door = next_door;
    set_door_open(context, *next_door, true);
  }
}

}  // namespace hearsay::sim
