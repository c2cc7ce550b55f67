#include <optional>

#include "server/sim/carrying/carrying.h"
#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {
namespace {

void initialize_object(EntityDefinition& object) {
  object.carryable = {object.properties.get_string("is")};
  object.is_shared = true;
}

std::optional<Interaction> get_object_interaction(const StepContext& context,
                                                  const Player& /*player*/, EntityId id) {
  const bool is_loose =
      get_object_location(context.content, context.world, id).kind == ObjectLocation::Kind::loose;
  return is_loose ? std::optional{Interaction{id, "", id}} : std::nullopt;
}

ScriptStatus use_object(ScriptTransaction& transaction, EntityId id) {
  transaction.defer_effect(
      [&transaction, id] { pick_up_object(transaction.context, transaction.player, id); });
  return {};
}

}  // namespace

EntityClass create_object_class() {
  return {
      .name = "object",
      .summary = "An object that a player can carry.",
      .properties = make_usable_properties({
          {.name = "is",
           .summary = "The object's type, which is the name of an `[object.NAME]` table.",
           .reference_type = script::Type::object,
           .is_required = true},
          make_verb_property("Pick up"),
          {"shared", PropertyType::boolean, "true", "All players always share an object's state."},
      }),
      .priority = InteractionPriority::object,
      .is_hidden_when_disabled = true,
      .initialize = initialize_object,
      .get_interaction = get_object_interaction,
      .on_use = use_object};
}

}  // namespace hearsay::sim
