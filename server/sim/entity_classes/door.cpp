#include <optional>

#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/movement/warping.h"

namespace hearsay::sim {
namespace {

void initialize_door(EntityDefinition& door) {
  if (door.properties.get_string("to").empty()) {
    door.barrier = {door.area, door.properties.get_flag("low")};
    door.is_shared = true;
  }
}

std::optional<Interaction> get_door_interaction(const StepContext& context, const Player& player,
                                                EntityId id) {
  const bool should_close = context.content.entities[id].barrier && is_open(context, player, id);
  return Interaction{id, should_close ? phrase::close : ""};
}

ScriptStatus use_door(ScriptTransaction& transaction, EntityId id) {
  const EntityDefinition& door = transaction.context.content.entities[id];
  const bool was_open = is_open(transaction.context, transaction.player, id);
  if (ScriptStatus key_status = was_open ? ScriptStatus{} : check_required_key(transaction, door);
      !key_status) {
    return key_status;
  }

  if (door.barrier) {
    set_open(transaction, id, !was_open);
  } else {
    transaction.defer_effect([&] {
      warp_party(transaction.context, transaction.player, door.properties.get_string("to"));
    });
  }
  return {};
}

}  // namespace

EntityClass create_door_class() {
  return {.name = "door",
          .summary =
              "A door with `to` warps the player. A door without it blocks movement until it is "
              "opened. For a gate that only levers and scripts open, set `enabled` to false.",
          .properties = make_usable_properties({
              make_verb_property("Open"),
              {"to", PropertyType::string, "", "The destination entity or map.",
               script::Type::entity_or_map},
              make_key_property(),
              {"low", PropertyType::boolean, "false",
               "Whether players can use entities through the closed door."},
              {"shared", PropertyType::boolean, "false",
               "Whether all players share one state. A door without `to` is always shared."},
          }),
          .initialize = initialize_door,
          .get_interaction = get_door_interaction,
          .on_use = use_door};
}

}  // namespace hearsay::sim
