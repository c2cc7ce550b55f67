#include <optional>

#include "server/sim/carrying/carrying.h"
#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {
namespace {

std::optional<Interaction> get_slot_interaction(const StepContext& context, const Player& player,
                                                EntityId id) {
  const auto slot_object = find_object_in_slot(context.world, id);
  const bool accepts_carried_object =
      player.carried_object && can_slot_accept(context.content, id, *player.carried_object);
  if (slot_object) {
    return Interaction{id, accepts_carried_object ? phrase::swap_verb : phrase::take_verb,
                       slot_object};
  }
  return accepts_carried_object ? std::optional{Interaction{id, "", player.carried_object}}
                                : std::nullopt;
}

ScriptStatus defer_slot_use(ScriptTransaction& transaction, EntityId id) {
  transaction.defer_effect(
      [&transaction, id] { use_slot(transaction.context, transaction.player, id); });
  return {};
}

}  // namespace

EntityClass create_slot_class() {
  using script::Type;
  return {.name = "slot",
          .summary = "A holder for one object, which players place, take or swap.",
          .properties = make_usable_properties({
              make_verb_property(phrase::place_verb),
              {"holds", PropertyType::string, "",
               "The type of the object that the slot initially holds.", Type::object},
              {"accepts", PropertyType::string_list, "",
               "The object types that the slot accepts. If empty, it accepts every type.",
               Type::object},
              {"home", PropertyType::boolean, "false",
               "Whether the slot only lends its initial object, and accepts no other."},
              {"on_fill", PropertyType::string, "",
               "The script that runs when a player fills the slot.", Type::hook},
              {"on_empty", PropertyType::string, "",
               "The script that runs when a player empties the slot.", Type::hook},
              {"shared", PropertyType::boolean, "true",
               "Whether enabling or disabling the slot affects all players."},
          }),
          .priority = InteractionPriority::slot,
          .get_interaction = get_slot_interaction,
          .on_use = defer_slot_use};
}

}  // namespace hearsay::sim
