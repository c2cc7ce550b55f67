#include <string>

#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"

namespace hearsay::sim {
namespace {

ScriptStatus toggle_lever(ScriptTransaction& transaction, EntityId id) {
  const auto& entities = transaction.context.content.entities;
  const bool should_open = !is_open(transaction.context, transaction.player, id);

  set_open(transaction, id, should_open);
  for (const std::string& name : entities[id].properties.get_strings("opens")) {
    set_open(transaction, find_by_name(entities, name).value(), should_open);
  }
  return {};
}

}  // namespace

EntityClass create_lever_class() {
  return {.name = "lever",
          .summary = "A switch that toggles between open and closed on each use.",
          .properties = make_usable_properties({
              make_verb_property("Pull"),
              {"opens", PropertyType::string_list, "",
               "The entities that open and close with the lever.", script::Type::entity},
              {"shared", PropertyType::boolean, "true",
               "Whether all players share one state, instead of each having their own."},
          }),
          .on_use = toggle_lever};
}

}  // namespace hearsay::sim
