#include <gmock/gmock.h>

#include "tests/harness/simulation.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TestClient join_and_open_shop(TestServer& server, const std::string& name) {
  TestClient player = server.connect_client(name);
  player.run_commands({"goto purse", "press a", "goto grocer", "press a"});
  return player;
}

TEST(Shops, AShopBuysAndSellsForCoins) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");

  ada.run_commands({"buy bread 4", "sell bread 1"});

  EXPECT_EQ(ada.get_coins(), 100 - 12 + 1);
  EXPECT_EQ(ada.get_item_count("bread"), 3);
}

TEST(Shops, ASharedStockRunsOutForEveryoneAndRestocks) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");
  TestClient ben = join_and_open_shop(server, "ben");

  ada.run_commands({"buy gem 2", "wait 0.3"});
  EXPECT_EQ(ben.get_report()["panel"]["rows"][1]["note"], "9 × Coins, 0 left");
  server.crash_and_restart();
  ben.run_commands({"goto grocer", "press a"});
  EXPECT_EQ(ben.run_command("buy gem 1"), "refused: There are not that many left.");

  server.advance_time(35s);
  EXPECT_EQ(ben.run_command("buy gem 2"), "");
}

TEST(Shops, EachPlayerCanHaveAStockOfTheirOwn) {
  TestServer server{
      create_world_with_yarn("<<open_shop gift>>")
          .add_file("shop.toml",
                    R"(shop.gift.sells = [{ item = "flour", price = 0, stock = 1 }])")};

  for (const char* name : {"ada", "ben"}) {
    TestClient player = server.connect_client(name);
    player.run_commands({"press a", "buy flour 1"});
    EXPECT_EQ(player.run_command("buy flour 1"), "refused: There are not that many left.");
  }
}

TEST(Shops, ATradeTableIsOnButtonXAndSwapsItemsForItems) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");
  ada.run_commands({"buy bread 5", "leave"});
  EXPECT_THAT(ada.get_connection().get_view().prompt.value().verbs, ElementsAre("Talk", "Trade"));

  ada.run_commands({"press x", "barter 1 2"});

  EXPECT_EQ(ada.get_connection().get_view().panel.value().host, "grocer");
  EXPECT_EQ(ada.get_item_count("pie"), 2);
  EXPECT_EQ(ada.choose_option(1), "refused: You do not have enough.");
}

TEST(Commerce, AnInvalidTransactionIsRejectedWithItsReasonAndChangesNothing) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");

  for (const std::string count : {"0", "-1", "1431655766", "9999999", "1e30"}) {
    EXPECT_EQ(ada.run_command("buy bread " + count), "refused: That is not a possible amount.");
  }
  EXPECT_EQ(ada.run_command("buy bread 34"), "refused: You do not have enough.");
  EXPECT_EQ(ada.run_command("buy bread 16"), "refused: Your bag is full.");
  EXPECT_EQ(ada.run_command("sell pie 1"), "refused: You do not have enough.");
  EXPECT_EQ(ada.run_command("buy pie 1"), "refused: That is no longer on offer.");

  server.crash_and_restart();
  EXPECT_EQ(ada.get_coins(), 100);
  EXPECT_EQ(ada.get_item_count("bread"), 0);
}

TEST(Commerce, ABoundItemCanBeNeitherDiscardedNorTradedAway) {
  TestServer server{TestWorld{}.add_file("items.toml", "[item.key]\nbound = true")};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  server.run_admin_command({{"command", "give"}, {"player", "ada"}, {"item", "key"}});

  EXPECT_EQ(ada.run_command("discard key 1"), "refused: That is no longer on offer.");
  ada.run_command("trade ben");
  ben.run_command("trade ada");
  EXPECT_EQ(ada.run_command("offer key 1"), "refused: That is no longer on offer.");
  EXPECT_EQ(ada.get_item_count("key"), 1);
}

TEST(Commerce, AStalePanelAndAShopOutOfRangeAreRejected) {
  Simulation simulation{create_market_world()};
  simulation.apply_intent(Press{"purse", "Open"});
  simulation.apply_intent(EndConversation{});
  simulation.walk(Heading::east, Ticks{10});
  simulation.advance_time(Ticks{4});
  simulation.apply_intent(Press{"grocer", "Talk"});
  const std::uint32_t shop_panel_id = simulation.get_player().displayed_panel_count;

  EXPECT_EQ(simulation.apply_intent(PanelAction{shop_panel_id - 1, "Buy", "bread"}),
            "That is no longer on offer.");
  EXPECT_EQ(simulation.apply_intent(PanelAction{shop_panel_id, "Buy", "bread"}), "");
  simulation.walk(Heading::south, Ticks{15});
  EXPECT_EQ(simulation.apply_intent(PanelAction{shop_panel_id, "Buy", "bread"}),
            "You are too far away.");
}

TEST(Commerce, AReloadClosesAShopAndRepeatsNothing) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");
  ada.run_command("buy bread 1");

  server.reload(create_market_world().add_settings("[item.more]"));

  EXPECT_EQ(ada.run_command("buy bread 1"), "refused: No shop is open.");
  EXPECT_EQ(ada.get_coins(), 97);
}

TEST(Commerce, ARewardOfTwoItemsWithCapacityForOneIsAtomicAndARetrySucceeds) {
  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");
  ada.run_commands({"buy bread 8", "goto baker", "press a", "choose 1"});

  EXPECT_EQ(ada.press_a(), "refused: Your bag is full.");
  EXPECT_EQ(ada.get_item_count("bread"), 8);

  ada.run_commands({"discard bread 1", "press a"});
  EXPECT_EQ(ada.get_item_count("gem") + ada.get_item_count("pie"), 2);
  EXPECT_EQ(ada.get_quest_status("loaves"), "available");
}

TEST(Commerce, TheCheckerReportsAnArbitrageLoop) {
  const auto check_with_toml = [](const std::string& toml) {
    return create_market_world().add_file("more.toml", toml).collect_diagnostics();
  };

  EXPECT_THAT(check_with_toml(""), IsEmpty());
  EXPECT_THAT(check_with_toml(R"(shop.inn.buys = [{ item = "bread", price = 4 }])"),
              ElementsAre(HasSubstr(
                  R"(shop "inn" pays 4 for "bread", which costs 3 through shop "stall")")));
  EXPECT_THAT(check_with_toml(R"(shop.inn.buys = [{ item = "pie", price = 7 }])"),
              ElementsAre(HasSubstr(R"(costs 6 through trade table "swaps")")));
  EXPECT_THAT(
      check_with_toml(R"(trade.inn.offers = [{ give = { pie = 1 }, get = { bread = 3 } }])"),
      Contains(HasSubstr("from nothing")));
}

// A fixture with an open trade between Ada, who has bread, and Ben, who has only coins.
class PlayerTrade : public testing::Test {
 protected:
  PlayerTrade() {
    ada.run_commands({"buy bread 5", "trade BEN"});
    ben.run_commands({"trade ada"});
    ada.run_commands({"offer bread 2"});
    ben.run_commands({"offer coins 10"});
    ada.refresh_view();
  }

  void expect_traded(bool has_traded) {
    EXPECT_EQ(ada.get_coins(), has_traded ? 95 : 85);
    EXPECT_EQ(ben.get_item_count("bread"), has_traded ? 2 : 0);
    EXPECT_EQ(ada.get_item_count("bread") + ben.get_item_count("bread"), 5);
    EXPECT_EQ(ada.get_coins() + ben.get_coins(), 185);
  }

  TestServer server{create_market_world()};
  TestClient ada = join_and_open_shop(server, "ada");
  TestClient ben = join_and_open_shop(server, "ben");
};

TEST_F(PlayerTrade, TheExchangeHappensWhenBothHaveConfirmedAndSurvivesALogoutAndACrash) {
  ada.run_commands({"confirm"});
  EXPECT_EQ(ben.get_report()["panel"]["text"], "ada has confirmed.");
  expect_traded(false);

  ben.run_commands({"confirm"});
  server.disconnect_client(ben);
  server.crash_and_restart();
  ben = server.connect_client("ben");

  expect_traded(true);
}

TEST_F(PlayerTrade, AnyChangeCancelsBothConfirmationsEvenOneInFlight) {
  ada.run_commands({"confirm"});
  ben.run_commands({"withdraw coins 9", "confirm"});
  expect_traded(false);

  ada.refresh_view();
  ada.get_connection().get_request_sender().send_panel_action("Withdraw", "bread");
  ben.get_connection().get_request_sender().send_panel_action("Confirm", "");
  server.advance_time(100ms);
  EXPECT_EQ(ben.get_connection().get_request_sender().pop_rejection_reason(),
            "The offer has changed.");
}

TEST_F(PlayerTrade, ADisconnectInTheTickOfTheConfirmationMovesNothing) {
  ada.run_commands({"confirm"});
  ben.refresh_view();

  server.disconnect_client(ada);
  ben.run_command("confirm");
  ada = server.connect_client("ada");

  expect_traded(false);
}

TEST_F(PlayerTrade, ACommitThatNeverReachesTheDiskChangesNeitherSide) {
  ada.run_commands({"confirm"});
  ben.refresh_view();

  server.get_writer().is_stalled = true;
  ben.get_connection().get_request_sender().send_panel_action("Confirm", "");
  server.advance_time(500ms);
  expect_traded(false);
  server.crash_and_restart();

  expect_traded(false);
}

TEST_F(PlayerTrade, OfferingUnownedItemsOrTradingWithOneselfIsRejected) {
  EXPECT_EQ(ada.run_command("offer bread 4"), "refused: You do not have enough.");
  EXPECT_EQ(ada.run_command("offer bread -2"), "refused: That is not a possible amount.");
  EXPECT_EQ(ada.run_command("offer gem 1"), "refused: That is no longer on offer.");
  EXPECT_EQ(ada.run_command("trade ada"), "refused: There is nobody here of that name.");
}

TEST_F(PlayerTrade, LeavingToSellOfferedItemsCancelsTheTrade) {
  ben.run_commands({"confirm"});

  ada.run_commands({"goto grocer", "press a", "sell bread 5", "trade ben", "confirm"});

  EXPECT_EQ(ben.get_report()["panel"]["text"], "ada has confirmed.");
  EXPECT_EQ(ben.get_coins(), 100);
}

TEST(Commerce, AShopCannotListAnItemTwice) {
  for (const std::string list : {"sells", "buys"}) {
    const std::string toml =
        "shop.inn." + list + R"( = [{ item = "pie", price = 5 }, { item = "pie", price = 4 }])";

    EXPECT_THAT(create_market_world().add_file("more.toml", toml).collect_diagnostics(),
                ElementsAre(HasSubstr(R"(repeats the item "pie")")));
  }
}

}  // namespace
}  // namespace hearsay::test
