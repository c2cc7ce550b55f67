#include <utility>

#include "server/sim/commerce/items.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/events/record_event.h"
#include "server/sim/interaction/panels.h"

namespace hearsay::sim {
namespace {

void show_loot(const StepContext& context, Player& player, const EntityDefinition& chest) {
  Panel panel{.kind = get_panel_name(PanelKind::loot), .title = phrase::loot_title};
  for (const auto& [item, count] : chest.properties.get_items("loot")) {
    panel.rows.push_back({item, context.content.items.at(item).display_name, count});
  }
  if (!panel.rows.empty()) {
    show_static_panel(context, player, std::move(panel));
  }
}

ScriptStatus open_chest(ScriptTransaction& transaction, EntityId id) {
  const EntityDefinition& chest = transaction.context.content.entities[id];
  if (ScriptStatus key_status = check_required_key(transaction, chest); !key_status) {
    return key_status;
  }

  set_open(transaction, id, true);
  set_enabled(transaction, id, false);
  transaction.defer_effect([&] { show_loot(transaction.context, transaction.player, chest); });
  record_item_events(transaction, built_in_event::found, chest.properties.get_items("loot"));
  return exchange_items(transaction, transaction.player, {}, chest.properties.get_items("loot"),
                        {built_in_event::found, chest.name});
}

}  // namespace

EntityClass create_chest_class() {
  return {
      .name = "chest",
      .summary =
          "A container that gives its `loot`, lists it in a panel, and then becomes unavailable.",
      .properties = make_usable_properties(
          {make_verb_property("Open"), make_loot_property(), make_key_property()}),
      .is_single_use = true,
      .on_use = open_chest};
}

}  // namespace hearsay::sim
