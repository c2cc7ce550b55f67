#include "server/sim/commerce/inventory_panel.h"

#include "server/sim/commerce/items.h"
#include "server/sim/party/party.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

Panel build_inventory_panel(ScriptTransaction& transaction) {
  const Content& content = transaction.context.content;
  Panel panel{.title = phrase::bag,
              .text = format_phrase(phrase::slots_used,
                                    {std::to_string(count_used_slots(content, transaction.player)),
                                     std::to_string(content.rules.bag_slots)})};
  for (const auto& [name, count] : transaction.player.character.items) {
    const auto item =
        count == 0 || name == "coins" ? content.items.end() : content.items.find(name);
    if (item == content.items.end()) {
      continue;
    }

    // Discard is always the second verb (button X), so that an accidental press of A discards
    // nothing.
    const int heal_amount = item->second.heal_amount;
    panel.rows.push_back(
        {name,
         item->second.display_name,
         count,
         heal_amount > 0 ? format_phrase(phrase::heals, {std::to_string(heal_amount)}) : "",
         {heal_amount > 0 ? get_verb_text(PanelVerb::use) : "",
          item->second.is_bound ? "" : get_verb_text(PanelVerb::discard)}});
  }
  return panel;
}

ScriptStatus use_healing_item(ScriptTransaction& transaction, const std::string& item) {
  const int heal_amount = transaction.context.content.items.at(item).heal_amount;
  const auto target_member =
      find_most_damaged_member(transaction.context.content, transaction.player);
  if (!target_member) {
    return make_retryable_error(phrase::no_injured_member);
  }
  change_health(transaction, *target_member, heal_amount);
  return exchange_items(transaction, transaction.player, {{item, 1}}, {}, {"used"});
}

IntentResult handle_inventory_action(const StepContext& context, Player& player,
                                     const RowAction& action) {
  return run_transaction(context, player, [&](ScriptTransaction& transaction) {
    if (action.verb == PanelVerb::use) {
      return use_healing_item(transaction, action.row_id);
    }
    const auto removed_items = multiply_items({{action.row_id, 1}}, action.count);
    return removed_items ? exchange_items(transaction, player, *removed_items, {}, {"discarded"})
                         : std::unexpected{removed_items.error()};
  });
}

}  // namespace

const PanelHandler inventory_panel_handler{build_inventory_panel, handle_inventory_action};

}  // namespace hearsay::sim
