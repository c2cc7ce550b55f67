#include "server/sim/entities/entity_class.h"
#include "server/sim/quests/progress.h"

namespace hearsay::sim {

EntityClass create_location_class() {
  return {.name = "location",
          .summary =
              "A zone that a quest objective can target. The objective is met when the player is "
              "inside it.",
          .role = EntityRole::zone,
          .properties = make_zone_properties({}),
          .on_touch = [](const StepContext& context, Player& player, EntityId id, Ticks /*tick*/) {
            advance_objectives(context, player, Objective::Kind::reach,
                               context.content.entities[id]);
          }};
}

}  // namespace hearsay::sim
