#include "tests/harness/trading_bot.h"

namespace hearsay::test {
namespace {

// The positions next to the purse, the grocer (twice) and the baker.
constexpr std::array market_destinations{Point{5000, 4500}, Point{7000, 5000}, Point{7000, 5000},
                                         Point{3000, 5000}};

}  // namespace

TradingBot::TradingBot(client::Client& client, std::uint64_t seed)
    : client_{client}, random_{seed}, destination_{market_destinations[0]} {
  client_.movement_input_callback = [this](Point position) {
    return is_within_range(position, destination_, 300)
               ? std::nullopt
               : std::optional{compute_heading(position, destination_)};
  };
}

void TradingBot::update() {
  client::WorldConnection* connection = client_.get_connection();
  if (connection == nullptr) {
    return;
  }

  const client::View& view = connection->get_view();
  record_balances(view);
  if (connection->get_request_sender().has_pending_requests()) {
    return;
  }

  const int action_roll = random_.generate_below(200);
  const std::vector<ChatLine> chat = connection->get_replica().drain_chat_lines();
  if (!chat.empty() && chat.back().text.contains("wants")) {
    connection->get_request_sender().send_intent(
        OpenPanelRequest{"trade", chat.back().text.substr(0, chat.back().text.find(' '))});
  } else if (view.banner) {
    connection->press_button(client::Button::a);
  } else if (view.panel) {
    perform_panel_action(*connection, *view.panel);
  } else if (action_roll < 3) {
    destination_ = market_destinations[random_.generate_below(market_destinations.size())];
  } else if (action_roll < 5) {
    request_random_trade(*connection);
  } else if (action_roll < 6) {
    connection->get_request_sender().send_intent(OpenPanelRequest{"bag"});
  } else if (action_roll < 40 && view.prompt) {
    connection->press_button(action_roll < 16 ? client::Button::x : client::Button::a);
  }
}

void TradingBot::record_balances(const client::View& view) {
  for (const char* item : {"coins", "bread", "pie", "gem"}) {
    const ItemCount balance = view.items.contains(item) ? view.items.at(item).count : 0;
    std::vector<ItemCount>& history = observed_balances[item];
    if (balance != (history.empty() ? 0 : history.back())) {
      history.push_back(balance);
    }
  }
}

void TradingBot::perform_panel_action(client::WorldConnection& connection, const Panel& panel) {
  const auto choices = client::get_selectable_rows(panel);
  const bool is_trade = panel.kind == "trade";
  if (random_.generate_below(is_trade ? 60 : 4) == 0) {
    connection.get_request_sender().end_conversation();
  } else if (panel.kind == "bag" && !panel.rows.empty()) {
    connection.get_request_sender().send_panel_action(
        phrase::discard, panel.rows[random_.generate_below(panel.rows.size())].id,
        random_.generate_below(3));
    connection.get_request_sender().end_conversation();
  } else if (!choices.empty()) {
    const PanelRow& row = is_trade && random_.generate_below(4) > 0
                              ? *choices.back()
                              : *choices[random_.generate_below(choices.size())];
    connection.get_request_sender().send_panel_action(row.verbs.front(), row.id,
                                                      random_.generate_below(4));
  }
}

void TradingBot::request_random_trade(client::WorldConnection& connection) {
  const auto& bodies = connection.get_view().bodies;
  if (!bodies.empty()) {
    connection.get_request_sender().send_intent(OpenPanelRequest{
        "trade",
        std::next(bodies.begin(), random_.generate_below(std::ssize(bodies)))->second.spawn.name});
  }
}

}  // namespace hearsay::test
