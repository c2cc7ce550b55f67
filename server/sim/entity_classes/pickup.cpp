#include "server/sim/commerce/items.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/events/record_event.h"

namespace hearsay::sim {
namespace {

ScriptStatus collect_pickup(ScriptTransaction& transaction, EntityId id) {
  set_enabled(transaction, id, false);
  transaction.emit_cue("sound pick_up");
  const EntityDefinition& pickup = transaction.context.content.entities[id];
  record_item_events(transaction, built_in_event::found, pickup.properties.get_items("loot"));
  return exchange_items(transaction, transaction.player, {}, pickup.properties.get_items("loot"),
                        {built_in_event::found, pickup.name});
}

}  // namespace

EntityClass create_pickup_class() {
  return {
      .name = "pickup",
      .summary = "An entity that adds its `loot` to the player's inventory, and then disappears.",
      .properties = make_usable_properties({make_verb_property("Take"), make_loot_property()}),
      .is_single_use = true,
      .is_hidden_when_disabled = true,
      .on_use = collect_pickup};
}

}  // namespace hearsay::sim
