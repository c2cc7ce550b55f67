#include "server/sim/commerce/shops.h"

#include <algorithm>

#include "server/sim/commerce/items.h"
#include "server/sim/events/record_event.h"
#include "shared/core/check.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

const std::string& get_open_shop_name(const ScriptTransaction& transaction) {
  return transaction.player.panel.value().subject;
}

const Shop& get_open_shop(const ScriptTransaction& transaction) {
  return transaction.context.content.shops.at(get_open_shop_name(transaction));
}

std::string make_stock_key(const ScriptTransaction& transaction, const ShopItem& shop_item) {
  return get_open_shop_name(transaction) + '/' + shop_item.item;
}

// Returns the stock state of `shop_item`. A record whose `restock_tick` has passed is treated as
// empty, so restocking needs no timer.
StockState get_stock_state(const ScriptTransaction& transaction, const ShopItem& shop_item) {
  const SavedWorld& world = transaction.context.world.saved_world;
  const StockStates& stock_states = get_open_shop(transaction).shares_stock
                                        ? world.stock_states
                                        : transaction.player.character.stock_states;
  const auto it = stock_states.find(make_stock_key(transaction, shop_item));
  const bool is_restocked =
      it == stock_states.end() || it->second.restock_tick.value_or(Ticks::max()) <= world.clock.now;
  return is_restocked ? StockState{} : it->second;
}

ItemCount get_remaining_stock(const ScriptTransaction& transaction, const ShopItem& shop_item) {
  return std::max(shop_item.stock.value() - get_stock_state(transaction, shop_item).count, 0);
}

ScriptStatus consume_stock(ScriptTransaction& transaction, const ShopItem& shop_item,
                           ItemCount count) {
  if (count > get_remaining_stock(transaction, shop_item)) {
    return make_retryable_error(phrase::sold_out);
  }

  const Shop& shop = get_open_shop(transaction);
  StockState stock_state = get_stock_state(transaction, shop_item);
  stock_state.count += count;
  if (shop.restock_delay && !stock_state.restock_tick) {
    stock_state.restock_tick =
        transaction.context.world.saved_world.clock.now + *shop.restock_delay;
  }
  const std::string key = make_stock_key(transaction, shop_item);
  (shop.shares_stock ? transaction.get_mutable_row(&SavedWorld::stock_states, key)
                     : transaction.get_mutable_row(&Character::stock_states, key)) = stock_state;
  return {};
}

Panel build_shop_panel(ScriptTransaction& transaction) {
  const Shop& shop = get_open_shop(transaction);
  Panel panel{.title = shop.display_name};
  for (const auto& [shop_items, verb] :
       {std::pair{&shop.items_for_sale, get_verb_text(PanelVerb::buy)},
        {&shop.items_to_buy, get_verb_text(PanelVerb::sell)}}) {
    for (const ShopItem& shop_item : *shop_items) {
      const std::array detail_parts{
          format_items(transaction.context.content, Items{{"coins", shop_item.price}}),
          shop_item.stock
              ? format_phrase(phrase::stock_remaining,
                              {std::to_string(get_remaining_stock(transaction, shop_item))})
              : ""};
      panel.rows.push_back({shop_item.item,
                            transaction.context.content.items.at(shop_item.item).display_name,
                            get_item_count(transaction.player, shop_item.item),
                            join_phrases(detail_parts),
                            {verb}});
    }
  }
  return panel;
}

ScriptStatus exchange_multiplied_items(ScriptTransaction& transaction, const Items& removed_items,
                                       const Items& added_items, ItemCount count,
                                       const std::string& event_type) {
  const auto total_removed = multiply_items(removed_items, count);
  const auto total_added = multiply_items(added_items, count);
  if (!total_removed || !total_added) {
    return make_retryable_error(phrase::invalid_amount);
  }
  record_item_events(transaction, event_type,
                     event_type == built_in_event::sold ? *total_removed : *total_added,
                     transaction.player.panel.value().view.host);
  return exchange_items(transaction, transaction.player, *total_removed, *total_added,
                        {event_type, get_open_shop_name(transaction)});
}

ScriptStatus buy_or_sell_item(ScriptTransaction& transaction, const RowAction& action) {
  const bool is_purchase = action.verb == PanelVerb::buy;
  const Shop& shop = get_open_shop(transaction);
  const std::vector<ShopItem>& shop_items = is_purchase ? shop.items_for_sale : shop.items_to_buy;
  const auto it = std::ranges::find(shop_items, action.row_id, &ShopItem::item);
  HEARSAY_CHECK(it != shop_items.end());  // The panel's rows were built from `shop_items`.
  const ShopItem& shop_item = *it;
  const Items goods{{shop_item.item, 1}};
  const Items coins{{"coins", shop_item.price}};
  if (!is_purchase) {
    return exchange_multiplied_items(transaction, goods, coins, action.count, built_in_event::sold);
  }
  const ScriptStatus purchase_status =
      exchange_multiplied_items(transaction, coins, goods, action.count, built_in_event::bought);
  return purchase_status && shop_item.stock ? consume_stock(transaction, shop_item, action.count)
                                            : purchase_status;
}

IntentResult handle_shop_action(const StepContext& context, Player& player,
                                const RowAction& action) {
  return run_transaction(context, player, [&](ScriptTransaction& transaction) {
    return buy_or_sell_item(transaction, action);
  });
}

// Builds the barter panel. Each row's id is the 1-based index of the row's offer.
Panel build_barter_panel(ScriptTransaction& transaction) {
  const Content& content = transaction.context.content;
  const TradeTable& table = content.trades.at(get_open_shop_name(transaction));
  Panel panel{.title = table.display_name, .portrait = table.portrait};
  for (const BarterOffer& barter_offer : table.offers) {
    panel.rows.push_back({std::to_string(panel.rows.size() + 1),
                          format_items(content, barter_offer.items_received),
                          0,
                          format_items(content, barter_offer.items_given),
                          {get_verb_text(PanelVerb::barter)}});
  }
  return panel;
}

IntentResult handle_barter_action(const StepContext& context, Player& player,
                                  const RowAction& action) {
  return run_transaction(context, player, [&](ScriptTransaction& transaction) {
    const BarterOffer& barter_offer = context.content.trades.at(get_open_shop_name(transaction))
                                          .offers.at(std::stoul(action.row_id) - 1);
    return exchange_multiplied_items(transaction, barter_offer.items_given,
                                     barter_offer.items_received, action.count,
                                     built_in_event::bartered);
  });
}

}  // namespace

const PanelHandler shop_panel_handler{build_shop_panel, handle_shop_action};
const PanelHandler barter_panel_handler{build_barter_panel, handle_barter_action};

}  // namespace hearsay::sim
