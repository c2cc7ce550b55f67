#pragma once

#include <string>
#include <vector>

#include "client/core/client.h"
#include "shared/core/random.h"

namespace hearsay::test {

// A bot that randomly buys, sells, barters, trades and turns in quests in a world from
// `create_market_world`. It acts only while no request is in flight.
class TradingBot {
 public:
  TradingBot(client::Client& client, std::uint64_t seed);
  TradingBot(const TradingBot&) = delete;
  TradingBot& operator=(const TradingBot&) = delete;
  ~TradingBot() { client_.movement_input_callback = nullptr; }

  // Records the current balances and may perform one action. Must be called after each client
  // update.
  void update();

  // The sequence of balances that the client received for each item, without consecutive
  // duplicates.
  SortedMap<std::string, std::vector<ItemCount>> observed_balances;

 private:
  void record_balances(const client::View& view);
  void perform_panel_action(client::WorldConnection& connection, const Panel& panel);
  void request_random_trade(client::WorldConnection& connection);

  client::Client& client_;
  Random random_;
  Point destination_;
};

}  // namespace hearsay::test
