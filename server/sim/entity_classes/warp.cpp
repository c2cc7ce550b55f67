#include "server/sim/entities/entity_class.h"
#include "server/sim/movement/warping.h"

namespace hearsay::sim {

EntityClass create_warp_class() {
  return {.name = "warp",
          .summary =
              "A zone that moves a player who walks into it to `to`. It ignores a player who is "
              "warped into it.",
          .role = EntityRole::zone,
          .properties = make_zone_properties(
              {{.name = "to",
                .summary = "The destination: an entity, or a map that has a `start`.",
                .reference_type = script::Type::entity_or_map,
                .is_required = true}}),
          .on_enter = [](const StepContext& context, Player& player, EntityId id) {
            warp_party(context, player, context.content.entities[id].properties.get_string("to"));
          }};
}

}  // namespace hearsay::sim
