#include "server/sim/entities/entity_class.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/jumping.h"
#include "server/sim/party/party.h"

namespace hearsay::sim {
namespace {

void apply_hazard_damage(const StepContext& context, Player& player, EntityId id, Ticks tick) {
  const bool is_jumping_over =
      context.content.entities[id].properties.get_flag("low") && is_airborne(context, player, tick);
  if (!is_jumping_over && context.get_body(player).status.flash_end_tick <= context.world.now) {
    get_mutable_body_status(context, player.body).flash_end_tick =
        context.world.now + context.content.rules.flash_duration;
    damage_member(context, player, player.party_state.leader,
                  context.content.entities[id].properties.get_number("damage"));
  }
}

}  // namespace

EntityClass create_hazard_class() {
  return {
      .name = "hazard",
      .summary =
          "A zone that damages a player who touches it. The player then flashes, and is briefly "
          "immune to it.",
      .role = EntityRole::zone,
      .properties = make_zone_properties(
          {{"low", PropertyType::boolean, "true", "Whether a player can jump over the hazard."},
           {"damage", PropertyType::integer, "2", "The health that a player loses on contact."}}),
      .is_hidden_when_disabled = true,
      .on_touch = apply_hazard_damage};
}

}  // namespace hearsay::sim
