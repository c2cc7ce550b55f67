#include "server/sim/entities/zones.h"

#include <algorithm>
#include <utility>

#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

// Runs the zone callbacks for the position at `tick`. The remaining callbacks are skipped if a zone
// teleports `player`.
void update_zones_for_tick(const StepContext& context, Player& player, Ticks tick) {
  const auto& entities = context.content.entities;
  std::vector<EntityId> current_zones =
      find_zones_at(context, {context.get_body(player).map, get_past_position(player, tick)});
  if (current_zones.empty() && player.zones.empty()) {
    return;
  }
  std::erase_if(current_zones,
                [&](EntityId id) { return !is_available(context, player, entities[id]); });
  const std::vector<EntityId> previous_zones = std::exchange(player.zones, current_zones);

  for (const EntityId id : previous_zones) {
    if (std::ranges::count(current_zones, id) == 0) {
      run_hook(context, player, id, "on_leave");
    }
  }
  for (const EntityId id : current_zones) {
    const EntityClass& entity_class = *entities[id].entity_class;
    if (entity_class.on_enter != nullptr && !player.movement_input.is_loading_map &&
        std::ranges::count(previous_zones, id) == 0) {
      entity_class.on_enter(context, player, id);
    }
    if (entity_class.on_touch != nullptr && !player.movement_input.is_loading_map) {
      entity_class.on_touch(context, player, id, tick);
    }
  }
}

}  // namespace

std::vector<EntityId> find_zones_at(const StepContext& context, Location location) {
  std::vector<EntityId> zones;
  context.world.zone_grids[location.map].for_each_near(location.position, 0, [&](EntityId id) {
    if (is_in_zone(context.content.entities[id], location.position)) {
      zones.push_back(id);
    }
  });
  std::ranges::sort(zones);
  return zones;
}

void update_player_zones(const StepContext& context, Player& player) {
  const Ticks now = context.world.now;
  const Ticks first_tick =
      std::max(std::exchange(player.movement_input.zones_checked_tick, now) + Ticks{1},
               now - max_heading_lateness);
  for (Ticks tick = first_tick; tick <= now && !player.movement_input.is_loading_map; ++tick) {
    update_zones_for_tick(context, player, tick);
  }
}

}  // namespace hearsay::sim
