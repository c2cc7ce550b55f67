#include "server/content/definitions/commerce.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace hearsay::content {
namespace {

std::vector<ShopItem> read_shop_items(TableReader& shop, std::string_view list_name) {
  std::vector<ShopItem> shop_items;
  shop.for_each_in_list(list_name, max_commerce_list_size, [&](TableReader& fields) {
    const auto item = fields.read_reference("item", script::Type::item);
    const auto price = fields.read_count("price", 0);
    if (fields.find_field("item") == nullptr || fields.find_field("price") == nullptr) {
      fields.report_error("needs an item and a price");
    } else if (item && std::ranges::count(shop_items, *item, &ShopItem::item) > 0) {
      fields.report_error("repeats the item " + quote_string(*item));
    }
    shop_items.push_back({item.value_or(""), price.value_or(0),
                          list_name == "sells" ? fields.read_count("stock", 0) : std::nullopt,
                          fields.get_source_location()});
  });
  return shop_items;
}

TradeTable read_trade_table(const std::string& name, TableReader& fields, AssetLoader& assets) {
  TradeTable table{fields.read_text("name").value_or(name),
                   assets.load_image_setting(fields, "portrait")};
  fields.for_each_in_list("offers", max_commerce_list_size, [&](TableReader& offer) {
    const BarterOffer& barter_offer = table.offers.emplace_back(
        offer.read_items("give"), offer.read_items("get"), offer.get_source_location());
    if (barter_offer.items_given.empty() || barter_offer.items_received.empty()) {
      offer.report_error("needs items in both `give` and `get`");
    }
  });
  return table;
}

// The minimum cost in coins at which each item can be obtained repeatedly.
class ItemCostTable {
 public:
  explicit ItemCostTable(const Content& content) : content_{content} {
    costs_["coins"] = {1};
    for (const auto& [name, shop] : content.shops) {
      for (const ShopItem& shop_item : shop.items_for_sale) {
        if (!shop_item.stock || shop.restock_delay) {
          try_lower_cost(shop_item.item, {1.0 * shop_item.price, "shop " + quote_string(name)});
        }
      }
    }
  }

  // Propagates costs through the barter offers until a fixed point is reached. An offer that still
  // lowers a cost after `max_rounds` iterations is part of a cycle, and adds a warning to
  // `diagnostics`.
  void propagate_barter_costs(Diagnostics& diagnostics) {
    constexpr int max_rounds = 64;
    std::map<const BarterOffer*, std::string> profitable_offers;
    for (int round = 0; round < max_rounds && (round == 0 || !profitable_offers.empty()); ++round) {
      profitable_offers.clear();
      for (const auto& [name, table] : content_.trades) {
        for (const BarterOffer& barter_offer : table.offers) {
          if (apply_barter_offer(barter_offer, "trade table " + quote_string(name))) {
            profitable_offers[&barter_offer] = name;
          }
        }
      }
    }
    for (const auto& [barter_offer, name] : profitable_offers) {
      diagnostics.add_warning(
          barter_offer->source_location,
          fmt::format("this offer of {} is part of a loop that makes {} from nothing",
                      quote_string(name),
                      quote_string(barter_offer->items_received.begin()->first)));
    }
  }

  struct Cost {
    // The cost in coins. The default represents an item that is not for sale, and is finite so that
    // a cycle of offers can still lower the cost.
    double coins = 1e30;
    std::string source;
  };

  const Cost& get_cost(const std::string& item) { return costs_[item]; }

  double get_cost(const Items& items) {
    double coins = 0;
    for (const auto& [item, count] : items) {
      coins += get_cost(item).coins * count;
    }
    return coins;
  }

 private:
  bool try_lower_cost(const std::string& item, Cost cost) {
    const bool is_lower = cost.coins < get_cost(item).coins * (1 - 1e-9);
    if (is_lower) {
      costs_[item] = std::move(cost);
    }
    return is_lower;
  }

  bool apply_barter_offer(const BarterOffer& barter_offer, const std::string& source) {
    bool has_lowered_cost = false;
    for (const auto& [item, count] : barter_offer.items_received) {
      has_lowered_cost =
          try_lower_cost(item, {get_cost(barter_offer.items_given) / count, source}) ||
          has_lowered_cost;
    }
    return has_lowered_cost;
  }

  const Content& content_;
  std::map<std::string, Cost> costs_;
};

// Warns of each profitable barter offer that yields several different items. The total sale value
// of the items can exceed the offer's cost even if no single item's sale value does.
void lint_profitable_bundles(const Content& content, ItemCostTable& costs, const Items& best_prices,
                             Diagnostics& diagnostics) {
  for (const auto& [name, table] : content.trades) {
    for (const BarterOffer& barter_offer : table.offers) {
      double sale_value = 0;
      for (const auto& [item, count] : barter_offer.items_received) {
        sale_value += best_prices.contains(item) ? 1.0 * best_prices.at(item) * count : 0;
      }
      if (barter_offer.items_received.size() > 1 &&
          sale_value > costs.get_cost(barter_offer.items_given) * (1 + 1e-9)) {
        diagnostics.add_warning(
            barter_offer.source_location,
            fmt::format(
                "shops pay {:g} for what this offer of {} gives for {:g}, so this loop makes money",
                sale_value, quote_string(name), costs.get_cost(barter_offer.items_given)));
      }
    }
  }
}

}  // namespace

void read_commerce(TableReader& root, Content& content, AssetLoader& assets) {
  content.items["coins"] = {"Coins"};
  root.for_each_named_table("item", [&](const std::string& name, TableReader& fields) {
    content.items[name] = {fields.read_text("name").value_or(name),
                           fields.read_count("stack", 1).value_or(max_item_count),
                           fields.read_count("heals", 0).value_or(0),
                           fields.read_flag("bound").value_or(false)};
  });
  root.for_each_named_table("shop", [&](const std::string& name, TableReader& fields) {
    content.shops[name] = {fields.read_text("name").value_or(name),
                           read_shop_items(fields, "sells"), read_shop_items(fields, "buys"),
                           fields.read_flag("shared").value_or(false),
                           fields.read_duration("restock", 1)};
  });
  root.for_each_named_table("trade", [&](const std::string& name, TableReader& fields) {
    content.trades[name] = read_trade_table(name, fields, assets);
  });
}

void lint_money_loops(const Content& content, Diagnostics& diagnostics) {
  ItemCostTable costs{content};
  costs.propagate_barter_costs(diagnostics);

  Items best_prices{{"coins", 1}};
  for (const auto& [name, shop] : content.shops) {
    for (const ShopItem& shop_item : shop.items_to_buy) {
      best_prices[shop_item.item] = std::max(best_prices[shop_item.item], shop_item.price);
      if (const auto& [coins, source] = costs.get_cost(shop_item.item);
          shop_item.price > coins * (1 + 1e-9)) {
        diagnostics.add_warning(
            shop_item.source_location,
            fmt::format(
                "shop {} pays {} for {}, which costs {:g} through {}, so this loop makes money",
                quote_string(name), shop_item.price, quote_string(shop_item.item), coins, source));
      }
    }
  }
  lint_profitable_bundles(content, costs, best_prices, diagnostics);
}

}  // namespace hearsay::content
